package io.sluice.cli;

import static java.util.stream.Collectors.joining;

import io.sluice.cli.text.Numbers;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.policy.match.Rule;
import io.sluice.internal.policy.read.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Phrases that describe parts of a policy, shared by {@code check} and {@code explain}. */
final class PolicyPhrases {
  private PolicyPhrases() {}

  /** Says what one instance of a queue allows. */
  static String limits(QueueSpec queue) {
    List<String> parts = new ArrayList<>();
    String slots = Numbers.count(queue.maxConcurrent()) + " at once";
    if (queue.dynamic()) {
      slots = "a dynamic limit" + (queue.maxConcurrent() == 0 ? "" : " of at most " + slots);
    }
    parts.add(slots);
    if (queue.maxQueued() != QueueSpec.UNSET) {
      parts.add((queue.maxQueued() == 0 ? "none" : Numbers.count(queue.maxQueued())) + " may wait");
    }
    QueueSpec.Rate rate = queue.rate();
    if (rate != null) {
      parts.add(
          Numbers.count(rate.limit()) + " may start in any " + Durations.format(rate.period()));
    }
    if (queue.fair()) {
      parts.add("projects take fair turns");
    }
    if (!queue.shared()) {
      parts.add("counted in each process");
    }
    return String.join(", ", parts);
  }

  static String conditions(Rule rule) {
    return rule.conditions().isEmpty()
        ? "it has no conditions"
        : rule.conditions().entrySet().stream()
            .map(condition -> condition.getKey() + " matches \"" + condition.getValue() + '"')
            .collect(joining(" and "));
  }

  /** Says how long a statement may wait. */
  static String wait(Duration queueTimeout) {
    return queueTimeout.isNegative()
        ? "is refused rather than made to wait"
        : "may wait " + Durations.format(queueTimeout);
  }
}
