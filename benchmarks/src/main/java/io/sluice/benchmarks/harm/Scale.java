package io.sluice.benchmarks.harm;

import java.util.List;

/**
 * The bounds within which workloads are generated.
 *
 * @param cores the numbers of cores to choose from
 * @param mostClients the most clients of one group
 * @param longestMillis the longest that a statement takes on an idle database
 * @param mostSteps about the most steps that one group may get through
 */
record Scale(
    int fewestSeconds,
    int mostSeconds,
    List<Integer> cores,
    int mostClients,
    double longestMillis,
    double mostSteps) {

  static final Scale SIMULATED = new Scale(30, 60, List.of(1, 2, 4, 8, 16), 300, 5_000, 300_000);

  static final Scale REAL =
      new Scale(
          10,
          10,
          List.of(Runtime.getRuntime().availableProcessors()),
          100,
          1_000,
          Double.POSITIVE_INFINITY);
}
