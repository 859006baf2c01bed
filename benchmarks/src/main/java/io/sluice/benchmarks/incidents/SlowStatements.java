package io.sluice.benchmarks.incidents;

import static java.util.Objects.requireNonNull;

import io.sluice.benchmarks.Table;
import io.sluice.benchmarks.Timeline;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Many clients run long statements that don't get in each other's way. */
final class SlowStatements implements Scenario {
  private static final double MEAN_SECONDS = 3;
  private static final double COUNT_FROM = 2 * MEAN_SECONDS;
  private static final double END = COUNT_FROM + 4;

  @Override
  public String name() {
    return "slow-statements";
  }

  @Override
  public String description() {
    return """
        200 clients repeat statements that sleep for 1 to 5 s. After two mean lengths, the number that the
        database runs at once, to which throughput is proportional, should be within 10% of that without
        Sluice.""";
  }

  @Override
  public void run(Testbed testbed) throws Exception {
    var table =
        new Table("Stack", "Running at once", "Statements/s", "Share of that without Sluice");
    Map<StackKind, Double> withoutSluice = new EnumMap<>(StackKind.class);
    for (StackKind kind : testbed.unsplitStacks()) {
      StackKind peer = kind.withoutSluice();
      if (!withoutSluice.containsKey(peer)) {
        withoutSluice.put(peer, meanRunning(testbed, peer, History.FRESH));
      }
      double reference = requireNonNull(withoutSluice.get(peer));
      for (History history : History.of(kind)) {
        double running = kind == peer ? reference : meanRunning(testbed, kind, history);
        table.formattedRow(
            "%s | %.1f | %.1f | %.0f%%",
            history.title(kind), running, running / MEAN_SECONDS, 100 * running / reference);
      }
    }
  }

  /** Asks the server, since a pool ends too few such statements in a short run to count them. */
  private static double meanRunning(Testbed testbed, StackKind kind, History history)
      throws Exception {
    Job job = connection -> Shop.sleep(connection, ThreadLocalRandom.current().nextInt(1000, 5001));
    try (Run run = testbed.newRun(kind)) {
      Clients clients = run.clients("statements", 200, Weight.HEAVY, Request.of(job));
      Connection observer = run.connectDirectly();
      history.applyTo(run);
      clients.start();
      Timeline timeline = Timeline.startingIn(0);
      var running = new IntSummaryStatistics();
      for (timeline.sleepUntil(COUNT_FROM); timeline.now() < END; Timeline.sleep(0.1)) {
        running.accept(sleepers(observer));
      }
      return running.getAverage();
    }
  }

  private static int sleepers(Connection observer) throws SQLException {
    String sql =
        """
        SELECT count(*) FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event = 'PgSleep'""";
    try (PreparedStatement statement = observer.prepareStatement(sql);
        ResultSet row = statement.executeQuery()) {
      row.next();
      return row.getInt(1);
    }
  }
}
