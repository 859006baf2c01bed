package io.sluice.benchmarks.incidents;

import io.sluice.benchmarks.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Every transaction updates the same row, so that more concurrency means less throughput. */
final class HotRows implements Scenario {
  private static final List<Integer> FIXED_LIMITS = List.of(2, 3, 4, 6);
  private static final double LEARNING_SECONDS = 12;

  @Override
  public String name() {
    return "hot-rows";
  }

  @Override
  public String description() {
    return """
        256 clients run TPC-B at scale 1. From second 12, Sluice should have 90% of the throughput of the
        best fixed limit, which is Sluice's URL with one first-come queue.""";
  }

  @Override
  public void run(Testbed testbed) throws Exception {
    var table =
        new Table(
            "Stack", "Transactions/s", "p99, ms", "Share of the best fixed limit's, in turns");
    for (StackKind kind : testbed.unsplitStacks()) {
      if (!kind.usesSluice()) {
        try (Run run = testbed.newRun(kind)) {
          printRow(table, kind.title(), clients(run).run(1, 2), "");
        }
      }
    }
    if (testbed.sluiceStacks().isEmpty()) {
      return;
    }
    int best = bestFixedLimit(testbed, table);
    for (StackKind kind : testbed.sluiceStacks()) {
      try (Run run = testbed.newRun(kind);
          Run fixed = withFixedLimit(testbed, best)) {
        Clients subject = clients(run);
        Clients reference = clients(fixed);
        reference.run(0, 1);
        subject.run(0, LEARNING_SECONDS);
        Turns turns = Turns.of(6, 0.75, subject, reference);
        printRow(table, "Fixed limit of " + best + ", in turns", turns.reference(), "");
        printRow(table, kind.title(), turns.subject(), Math.round(turns.percent()) + "%");
      }
    }
  }

  /** The fixed limits are close rivals too, so they take turns. */
  private static int bestFixedLimit(Testbed testbed, Table table) throws Exception {
    List<Run> runs = new ArrayList<>();
    Map<Integer, Clients> rivals = new TreeMap<>();
    for (int limit : FIXED_LIMITS) {
      Run run = withFixedLimit(testbed, limit);
      runs.add(run);
      rivals.put(limit, clients(run));
    }
    Map<Integer, Lap> laps = new TreeMap<>();
    for (int round = 0; round < 3; round++) {
      for (var rival : rivals.entrySet()) {
        laps.merge(rival.getKey(), rival.getValue().run(round == 0 ? 1 : 0.15, 0.6), Lap::plus);
      }
    }
    for (Run run : runs) {
      run.close();
    }
    laps.forEach((limit, lap) -> printRow(table, "Fixed limit of " + limit, lap, ""));
    return Collections.max(
            laps.entrySet(), Comparator.comparingDouble(entry -> entry.getValue().perSecond()))
        .getKey();
  }

  private static Run withFixedLimit(Testbed testbed, int limit) throws SQLException {
    String policy =
        """
        {"queues": {"all": {"maxConcurrent": %d}}, "rules": [{"queues": ["all"]}]}"""
            .formatted(limit);
    return testbed.newRun(StackKind.URL, Stack.Settings.withPolicy(policy));
  }

  private static Clients clients(Run run) {
    return run.clients("transfers", 256, Weight.HEAVY, Request.of(Shop::transfer));
  }

  private static void printRow(Table table, String title, Lap lap, String share) {
    table.formattedRow("%s | %,.0f | %,.0f | %s", title, lap.perSecond(), lap.p99Millis(), share);
  }
}
