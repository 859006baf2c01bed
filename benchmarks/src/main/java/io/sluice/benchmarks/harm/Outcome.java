package io.sluice.benchmarks.harm;

import java.util.List;
import java.util.stream.IntStream;

/** How each group of a workload fared, in the workload's order. */
record Outcome(List<OfGroup> groups) {
  /**
   * How one group fared.
   *
   * @param workMillis the steps done in the workload's time, each weighted by its nominal length
   * @param longestSeconds the longest that a client took for its script
   * @param hung the clients that had not finished long after the workload's end
   * @param firstFailure the message of the first statement that failed, or an empty string
   */
  record OfGroup(
      double workMillis, double longestSeconds, int hung, int failed, String firstFailure) {
    OfGroup plus(OfGroup other) {
      return new OfGroup(
          workMillis + other.workMillis,
          Math.max(longestSeconds, other.longestSeconds),
          hung + other.hung,
          failed + other.failed,
          firstFailure.isEmpty() ? other.firstFailure : firstFailure);
    }
  }

  OfGroup total() {
    return groups.stream().reduce(OfGroup::plus).orElseThrow();
  }

  /** Adds another run of the same workload. */
  Outcome plus(Outcome other) {
    return new Outcome(
        IntStream.range(0, groups.size())
            .mapToObj(group -> groups.get(group).plus(other.groups.get(group)))
            .toList());
  }
}
