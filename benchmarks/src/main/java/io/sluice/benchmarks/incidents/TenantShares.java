package io.sluice.benchmarks.incidents;

import io.sluice.benchmarks.Table;
import io.sluice.benchmarks.Timeline;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.DoubleAdder;

/** Tenants with cheap statements and tenants with costly ones compete for too few slots. */
final class TenantShares implements Scenario {
  private static final String POLICY =
      """
      {"queues": {"all": {"maxConcurrent": 2, "order": "fair"}}, "rules": [{"queues": ["all"]}]}""";
  private static final String SLEEP =
      "SELECT extract(epoch FROM clock_timestamp() - statement_timestamp()) FROM pg_sleep(?)";
  private static final List<Integer> TENANTS_MILLIS = List.of(3, 3, 300, 300);
  private static final double COUNT_FROM = 2;
  private static final double END = 14;

  @Override
  public String name() {
    return "tenant-shares";
  }

  @Override
  public String description() {
    return """
        Four tenants of four clients each share a fair queue of 2 slots. The statements of two take 3 ms,
        and those of the others 300 ms. Each tenant's share of the time in the database, by the server's
        clock, should be within 10% of a quarter.""";
  }

  @Override
  public void run(Testbed testbed) throws Exception {
    var table = new Table("Stack", "3 ms", "3 ms", "300 ms", "300 ms", "Furthest from equal");
    for (StackKind kind : testbed.sluiceStacks()) {
      try (Run run = testbed.newRun(kind, Stack.Settings.withPolicy(POLICY))) {
        double[] seconds = secondsInDatabase(run);
        double total = Arrays.stream(seconds).sum();
        double[] shares = Arrays.stream(seconds).map(own -> 100 * own / total).toArray();
        double equal = 100.0 / shares.length;
        double furthest =
            Arrays.stream(shares).map(share -> Math.abs(share - equal)).max().orElseThrow();
        table.formattedRow(
            "%s | %.1f%% | %.1f%% | %.1f%% | %.1f%% | %.0f%%",
            kind.title(), shares[0], shares[1], shares[2], shares[3], 100 * furthest / equal);
      }
    }
  }

  private static double[] secondsInDatabase(Run run) throws InterruptedException {
    // This leaves a second for the clients to connect.
    Timeline timeline = Timeline.startingIn(1);
    List<DoubleAdder> totals = new ArrayList<>();
    List<Clients> tenants = new ArrayList<>();
    for (int millis : TENANTS_MILLIS) {
      var total = new DoubleAdder();
      Job job =
          connection -> {
            double seconds = sleep(connection, millis);
            double now = timeline.now();
            total.add(Math.max(0, Math.min(now, END) - Math.max(now - seconds, COUNT_FROM)));
          };
      String tenant = "tenant" + tenants.size();
      tenants.add(run.clients(tenant, 4, Weight.HEAVY, Request.of(job).forTenant(tenant)));
      totals.add(total);
    }
    timeline.sleepUntil(0);
    tenants.forEach(Clients::start);
    // The statements that run at the end have time to report their part.
    timeline.sleepUntil(END + 0.5);
    return totals.stream().mapToDouble(DoubleAdder::sum).toArray();
  }

  /** Returns the seconds that the statement spent in the server. */
  private static double sleep(Connection connection, int millis) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(SLEEP)) {
      statement.setDouble(1, millis / 1000.0);
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        return row.getDouble(1);
      }
    }
  }
}
