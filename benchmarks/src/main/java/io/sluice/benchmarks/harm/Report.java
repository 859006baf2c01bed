package io.sluice.benchmarks.harm;

import io.sluice.benchmarks.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Prints a row for each workload as it is compared, and in the end the totals and the worst. */
final class Report {
  private static final int WORST = 5;

  private final List<Comparison> comparisons = new ArrayList<>();
  private final Table table;

  Report(String title) {
    System.out.printf("%n### %s%n", title);
    table =
        new Table(
            "Workload",
            "Hung clients",
            "Failed statements",
            "Starved groups",
            "Throughput, share of that without",
            "Worst group's share");
  }

  void add(Comparison comparison) {
    comparisons.add(comparison);
    table.formattedRow(
        "Seed %d: %s | %d | %,d | %d | %.0f%% | %.0f%%",
        comparison.workload().seed(),
        comparison.workload().summary(),
        comparison.hung(),
        comparison.failed(),
        comparison.starvedGroups(),
        comparison.share(),
        comparison.worstGroupShare());
  }

  void finish() {
    double[] shares = comparisons.stream().mapToDouble(Comparison::share).sorted().toArray();
    new Table("Workloads", "Hang", "Fail", "Starve", "Lose over 10%", "Median share", "Least share")
        .formattedRow(
            "%,d | %d | %d | %d | %d | %.0f%% | %.0f%%",
            comparisons.size(),
            count(comparison -> comparison.hung() > 0),
            count(comparison -> comparison.failed() > 0),
            count(comparison -> comparison.starvedGroups() > 0),
            count(Comparison::losesThroughput),
            shares[shares.length / 2],
            shares[0]);
    // The whole can look well while a group with little weight in it suffers, so both are ranked.
    Stream.concat(worstBy(Comparison::share), worstBy(Comparison::worstGroupShare))
        .distinct()
        .forEach(Report::describe);
  }

  private long count(Predicate<Comparison> condition) {
    return comparisons.stream().filter(condition).count();
  }

  private Stream<Comparison> worstBy(ToDoubleFunction<Comparison> share) {
    return comparisons.stream()
        .sorted(Comparator.comparing(Comparison::breaks).reversed().thenComparingDouble(share))
        .limit(WORST);
  }

  private static void describe(Comparison comparison) {
    Workload workload = comparison.workload();
    System.out.printf(
        Locale.ROOT,
        "%nSeed %d runs for %.0f s on %d %s, and keeps %.0f%% of its throughput.%n%n",
        workload.seed(),
        workload.seconds(),
        workload.cores(),
        workload.cores() == 1 ? "core" : "cores",
        comparison.share());
    for (int group = 0; group < workload.groups().size(); group++) {
      Outcome.OfGroup with = comparison.with().groups().get(group);
      System.out.printf(
          Locale.ROOT,
          "- %s.%n  It keeps %.0f%%. Its slowest script takes %.3f s, and %.3f s without Sluice.%n",
          workload.groups().get(group).describe(),
          comparison.shareOfGroup(group),
          with.longestSeconds(),
          comparison.without().groups().get(group).longestSeconds());
      if (with.hung() > 0) {
        System.out.printf("  %d of its clients hang.%n", with.hung());
      }
      if (with.failed() > 0) {
        System.out.printf(
            "  %d statements fail, the first with: %s%n", with.failed(), with.firstFailure());
      }
    }
  }
}
