package io.sluice.cli;

import io.sluice.Priority;
import io.sluice.cli.text.Numbers;
import io.sluice.cli.text.Printer;
import io.sluice.cli.text.Style;
import io.sluice.cli.text.TextTable;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.ProjectOptions;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.policy.QueueSpec.Kind;
import io.sluice.internal.policy.match.Rule;
import io.sluice.internal.policy.read.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Prints a policy's queues, rules, projects and organization in plain words. */
final class PolicySummary {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]+)}");

  private final Policy policy;
  private final Printer out;
  private final boolean hasReservations;

  /** The options of every project that the policy does not list. */
  private final ProjectOptions defaults;

  PolicySummary(Policy policy, Printer out) {
    this.policy = policy;
    this.out = out;
    hasReservations = policy.queues().stream().anyMatch(queue -> queue.kind() != Kind.QUEUE);
    defaults = policy.options("");
  }

  void print() {
    section("Queues", queues());
    section("Rules, of which the first that matches wins", rules());
    section("Projects", projects());
    section("Organization", organization());
  }

  private void section(String heading, TextTable table) {
    var lines = table.lines();
    if (!lines.isEmpty()) {
      out.heading(heading);
      out.indented(lines);
    }
  }

  private TextTable queues() {
    var table = new TextTable();
    for (QueueSpec queue : policy.queues()) {
      table.row(queue.name(), instances(queue) + PolicyPhrases.limits(queue));
    }
    return table;
  }

  private static String instances(QueueSpec queue) {
    if (queue.kind() != Kind.QUEUE) {
      return queue.kind() == Kind.RESERVATION
          ? "a reservation: "
          : "for each project with no reservation: ";
    }
    List<String> keys = new ArrayList<>();
    for (var variable = VARIABLE.matcher(queue.name()); variable.find(); ) {
      String name = variable.group(1);
      keys.add(name.startsWith("TAG.") ? "tag " + name.substring(4) : lowerCase(name));
    }
    if (queue.partitioned()) {
      keys.add("partition");
    }
    return keys.isEmpty() ? "" : "for each " + String.join(" and ", keys) + ": ";
  }

  private TextTable rules() {
    var table = new TextTable();
    boolean exhaustive = false;
    for (Rule rule : policy.rules()) {
      table.row(rule.number() + ".", subject(rule) + " " + action(rule) + ".");
      exhaustive |= rule.conditions().isEmpty();
    }
    if (policy.rules().isEmpty() && hasReservations) {
      table.row("There are none: each statement goes straight to its project's queue.");
    } else if (!exhaustive) {
      table.row("", Style.WARNING.of("A statement that no rule matches is rejected."));
    }
    return table;
  }

  private static String subject(Rule rule) {
    if (rule.conditions().isEmpty()) {
      return rule.number() == 1 ? "Every statement" : "Any other statement";
    }
    return "A statement whose " + PolicyPhrases.conditions(rule);
  }

  private String action(Rule rule) {
    if (rule.denies()) {
      return "is rejected: \"" + rule.denial() + '"';
    }
    List<String> parts = new ArrayList<>();
    rule.assignments().forEach((key, value) -> parts.add("gets the " + key + " " + value));
    parts.add(
        rule.queues().isEmpty()
            ? "passes no queue"
            : "goes through "
                + String.join(" > ", rule.queues())
                + (hasReservations ? " > its project's queue" : ""));
    Duration queueTimeout = rule.queueTimeout();
    if (queueTimeout != null) {
      parts.add(PolicyPhrases.wait(queueTimeout));
    }
    Duration maxRunTime = rule.maxRunTime();
    if (maxRunTime != null) {
      parts.add("may run " + Durations.format(maxRunTime));
    }
    return String.join(", ", parts);
  }

  private TextTable projects() {
    var table = new TextTable();
    for (String project : new TreeSet<>(policy.projects())) {
      ProjectOptions options = policy.options(project);
      List<String> parts = new ArrayList<>();
      if (hasReservations) {
        parts.add(
            options.reservation() == null ? "runs on demand" : "runs in " + options.reservation());
      }
      parts.add("weight " + options.weight());
      for (Priority priority : Priority.values()) {
        if (!waiting(options, priority).equals(waiting(defaults, priority))) {
          parts.add(lowerCase(priority.name()) + " work " + waiting(options, priority));
        }
      }
      table.row(project, String.join("; ", parts));
    }
    return table;
  }

  private TextTable organization() {
    var table = new TextTable();
    for (Priority priority : Priority.values()) {
      table.row(lowerCase(priority.name()) + " work", waiting(defaults, priority));
    }
    table.row(
        "an idle slot",
        "is taken back after " + Durations.format(policy.idleTimeout()) + ", if it is needed");
    table.row("a transaction", PolicyPhrases.wait(policy.transactionQueueTimeout()));
    table.row("admins", policy.admins().isEmpty() ? "none" : String.join(", ", policy.admins()));
    if (!policy.enforce()) {
      table.row("dry run", Style.WARNING.of("nothing waits or is refused; Sluice only counts"));
    }
    return table;
  }

  private String waiting(ProjectOptions options, Priority priority) {
    Duration timeout = options.queueTimeout(priority);
    return hasReservations && !timeout.isNegative()
        ? PolicyPhrases.wait(timeout)
            + ", "
            + Numbers.count(options.maxQueued(priority))
            + " at a time"
        : PolicyPhrases.wait(timeout);
  }

  private static String lowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
