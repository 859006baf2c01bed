package io.sluice.internal.policy;

import static io.sluice.internal.support.Spelling.quote;

import io.sluice.internal.policy.match.Condition;
import io.sluice.internal.policy.match.Condition.Subject;
import io.sluice.internal.policy.match.Expression;
import io.sluice.internal.policy.match.Rule;
import io.sluice.internal.policy.read.InvalidPolicyException.Fault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds likely mistakes in a valid policy, such as an unused queue or a rule that can never match.
 */
final class PolicyWarnings {
  /** Bounds the search for unreachable rules, which compares each rule with all earlier ones. */
  private static final int COMPARISONS = 2_000_000;

  private record Conditions(Rule rule, Map<String, Condition> bySubject) {}

  private final PolicyDefinition file;
  private final List<Fault> found = new ArrayList<>();
  private long comparisons;

  private PolicyWarnings(PolicyDefinition file) {
    this.file = file;
  }

  static List<Fault> of(PolicyDefinition file) {
    var warnings = new PolicyWarnings(file);
    warnings.checkRules();
    warnings.checkQueues();
    warnings.checkReservations();
    return warnings.found.stream().sorted(Comparator.comparingInt(Fault::line)).toList();
  }

  private void checkRules() {
    if (file.rules().isEmpty() && !file.hasReservations()) {
      add(0, "there are no rules, so every statement is rejected", "Add a rule.");
    }
    var earlier = new ArrayList<Conditions>();
    for (Rule rule : file.rules()) {
      var conditions = new Conditions(rule, new HashMap<>());
      for (Condition condition : rule.allConditions()) {
        conditions.bySubject().put(subjectOf(condition), condition);
        checkExpression(rule, condition);
      }
      if (isReachable(conditions, earlier)) {
        earlier.add(conditions);
      }
    }
  }

  private boolean isReachable(Conditions later, List<Conditions> earlier) {
    for (int i = 0; i < earlier.size() && comparisons++ < COMPARISONS; i++) {
      Conditions first = earlier.get(i);
      if (covers(first, later)) {
        add(
            later.rule().line(),
            "rule " + later.rule().number() + " can never match: " + first.rule() + " always wins",
            "Move it above that rule, or remove it.");
        return false;
      }
    }
    return true;
  }

  private boolean covers(Conditions first, Conditions later) {
    for (Map.Entry<String, Condition> entry : first.bySubject().entrySet()) {
      Condition wide = entry.getValue();
      Condition narrow = later.bySubject().get(entry.getKey());
      // ".*" always holds, except for tables: SQL with no known table doesn't match it.
      boolean always = wide.pattern().equals(".*") && wide.subject() != Subject.TABLE;
      if (!always && (narrow == null || !covers(wide, narrow))) {
        return false;
      }
    }
    return true;
  }

  private boolean covers(Condition wide, Condition narrow) {
    if (wide.pattern().equals(narrow.pattern()) || wide.pattern().equals(".*")) {
      return true;
    }
    if (!(narrow.expression() instanceof Expression.Literals words)) {
      return false;
    }
    try {
      for (String word : words.exact()) {
        if (comparisons++ > COMPARISONS
            || !wide.expression().matches(word, wide.subject().ignoresCase())) {
          return false;
        }
      }
      return true;
    } catch (Expression.TooCostlyException e) {
      comparisons = COMPARISONS;
      return false;
    }
  }

  private void checkExpression(Rule rule, Condition condition) {
    String pattern = condition.pattern();
    String where = "in rule " + rule.number() + ", " + quote(pattern);
    if (condition.expression() instanceof Expression.Literals
        && (pattern.contains(" |") || pattern.contains("| "))) {
      add(rule.line(), where + " has spaces that a value must have too", "Remove those around |.");
    } else if (pattern.contains("\b")) {
      add(rule.line(), where + " has a backspace", "Write \\\\b for the edge of a word.");
    }
  }

  private void checkQueues() {
    Set<String> used = new HashSet<>();
    file.rules().forEach(rule -> used.addAll(rule.queues()));
    for (QueueSpec queue : file.queues()) {
      String what = "the queue " + quote(queue.name());
      if (!used.contains(queue.name())) {
        add(queue, "no rule uses " + what, "Add it to a rule's \"queues\", or remove it.");
      }
      if (queue.name().matches("(?i).*(\\$\\{[^}]*|\\$(USER|SOURCE|PROJECT)\\b.*)")) {
        add(queue, what + " has a $ that opens no variable", "Write a variable as ${USER}.");
      }
    }
  }

  private void checkReservations() {
    Set<String> used = new HashSet<>();
    file.projects().values().forEach(own -> used.add(own.getOrDefault(Option.RESERVATION, "")));
    for (QueueSpec reservation : file.reservations()) {
      if (!used.contains(reservation.name())) {
        add(
            reservation,
            "no project uses the reservation " + quote(reservation.name()),
            "Give it to one under \"projects\", or remove it.");
      }
    }
  }

  private static String subjectOf(Condition condition) {
    return condition.tag().isEmpty() ? condition.key() : "tag." + condition.tag();
  }

  private void add(QueueSpec queue, String problem, String cure) {
    add(file.lines().getOrDefault(queue.id(), 0), problem, cure);
  }

  private void add(int line, String problem, String cure) {
    found.add(new Fault(file.file(), line, problem, cure));
  }
}
