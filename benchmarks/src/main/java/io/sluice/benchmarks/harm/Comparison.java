package io.sluice.benchmarks.harm;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One workload's outcome with Sluice beside that without. Shares are percentages. */
record Comparison(Workload workload, Outcome without, Outcome with) {
  private static final double STARVED_SHARE = 10;
  private static final double LEAST_SHARE = 90;

  /** Runs the workload that many times each way. The two take turns at going first. */
  static Comparison of(Runner runner, Workload workload, int rounds) throws Exception {
    Map<Boolean, Outcome> totals = new HashMap<>();
    for (int round = 0; round < rounds; round++) {
      boolean first = (workload.seed() + round) % 2 == 0;
      totals.merge(first, runner.run(workload, first), Outcome::plus);
      totals.merge(!first, runner.run(workload, !first), Outcome::plus);
    }
    Outcome without = requireNonNull(totals.get(false));
    if (without.total().hung() + without.total().failed() > 0) {
      throw new IllegalStateException(
          "Seed " + workload.seed() + " hangs or fails without Sluice: " + without.total());
    }
    return new Comparison(workload, without, requireNonNull(totals.get(true)));
  }

  int hung() {
    return with.total().hung();
  }

  int failed() {
    return with.total().failed();
  }

  long starvedGroups() {
    return groupShares().filter(share -> share < STARVED_SHARE).count();
  }

  double share() {
    return share(with.total(), without.total());
  }

  double shareOfGroup(int group) {
    return share(with.groups().get(group), without.groups().get(group));
  }

  double worstGroupShare() {
    return groupShares().min().orElseThrow();
  }

  boolean losesThroughput() {
    return share() < LEAST_SHARE;
  }

  /** Whether anything went wrong beyond a loss of throughput. */
  boolean breaks() {
    return hung() + failed() + starvedGroups() > 0;
  }

  private DoubleStream groupShares() {
    return IntStream.range(0, workload.groups().size()).mapToDouble(this::shareOfGroup);
  }

  /** What gets nothing done without Sluice has nothing to lose. */
  private static double share(Outcome.OfGroup with, Outcome.OfGroup without) {
    return without.workMillis() == 0 ? 100 : 100 * with.workMillis() / without.workMillis();
  }
}
