package io.sluice.benchmarks.incidents;

import io.sluice.benchmarks.Table;
import io.sluice.benchmarks.Timeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;

/** One statement loses its index for a while, and keeps arriving at the same rate. */
final class BadPlan implements Scenario {
  private static final double COUNT_FROM = 0.5;
  private static final double INDEX_LOST = 2.5;
  private static final double INDEX_BACK = 7.5;
  private static final double RECOVERED = INDEX_BACK + 5;
  private static final double END = RECOVERED + 2;
  private static final int OTHERS_PER_SECOND = 100;

  @Override
  public String name() {
    return "bad-plan";
  }

  @Override
  public String description() {
    return """
        For 5 s, a search loses its index and needs twice the CPU there is. 100 other statements arrive
        each second. From one second after the loss, 99% of the others should finish within 100 ms.
        From 5 s after the index's return, all should be as before.""";
  }

  @Override
  public void run(Testbed testbed) throws Exception {
    var table =
        new Table(
            "Stack",
            "Searches/s",
            "Others within 100 ms",
            "Others' p99 before, ms",
            "During",
            "After",
            "Searches' p99 before, ms",
            "After",
            "Failed");
    for (StackKind kind : testbed.stacks()) {
      double rate = 2 * capacityWithoutIndex(testbed);
      try (Run run = testbed.newRun(kind)) {
        measure(run, rate, kind, table);
      }
    }
  }

  private static void measure(Run run, double rate, StackKind kind, Table table) throws Exception {
    // There are threads enough for the backlog, even if only a fifth of the searches are served.
    int threads = (int) (0.8 * rate * (INDEX_BACK - INDEX_LOST));
    Arrivals searchers =
        run.arrivals("searches", threads, Weight.HEAVY, Request.of(Shop::findOrder));
    Arrivals otherUsers = run.arrivals("others", 300, Weight.LIGHT, Request.of(BadPlan::other));
    Connection admin = run.connectDirectly();
    setIndexUsable(admin, true);

    Timeline timeline = Timeline.startingIn(0.5);
    var sendingSearches = searchers.start(timeline, Schedule.of(rate, 0, END));
    var sendingOthers = otherUsers.start(timeline, Schedule.of(OTHERS_PER_SECOND, 0, END));
    timeline.sleepUntil(INDEX_LOST);
    setIndexUsable(admin, false);
    timeline.sleepUntil(INDEX_BACK);
    setIndexUsable(admin, true);
    Answers searches = sendingSearches.await(10);
    Answers others = sendingOthers.await(10);

    Answers during = others.dueBetween(INDEX_LOST + 1, INDEX_BACK);
    table.formattedRow(
        "%s | %,.0f | %.1f%% | %,.1f | %,.1f | %,.1f | %,.1f | %,.1f | %,d",
        kind.title(),
        rate,
        during.percentWithin(100),
        others.dueBetween(COUNT_FROM, INDEX_LOST).percentileMillis(99),
        during.percentileMillis(99),
        others.dueBetween(RECOVERED, END).percentileMillis(99),
        searches.dueBetween(COUNT_FROM, INDEX_LOST).percentileMillis(99),
        searches.dueBetween(RECOVERED, END).percentileMillis(99),
        searches.failed().count() + others.failed().count());
  }

  private static double capacityWithoutIndex(Testbed testbed) throws Exception {
    try (Run bare = testbed.newRun(StackKind.NO_LIMIT)) {
      setIndexUsable(bare.connectDirectly(), false);
      return bare.capacity(Request.of(Shop::findOrder));
    }
  }

  /** A fifth of the other statements write. */
  private static void other(Connection connection) throws SQLException {
    if (ThreadLocalRandom.current().nextInt(5) == 0) {
      Shop.deposit(connection);
    } else {
      Shop.lookUp(connection);
    }
  }

  /**
   * Hides the index from the planner or shows it, since building one would take seconds on full
   * cores. Touching the table's row in the catalog makes every backend plan again.
   */
  private static void setIndexUsable(Connection admin, boolean usable) throws SQLException {
    Shop.execute(
        admin,
        """
        UPDATE pg_index SET indisvalid = %b WHERE indexrelid = 'orders_by_token'::regclass;
        UPDATE pg_class SET relpages = relpages WHERE oid = 'orders'::regclass"""
            .formatted(usable));
  }
}
