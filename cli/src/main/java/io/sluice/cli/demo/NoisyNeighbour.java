package io.sluice.cli.demo;

import io.sluice.SluiceDataSource;
import io.sluice.cli.demo.ClientThreads.Times;
import io.sluice.cli.demo.ShopDatabase.Query;
import io.sluice.cli.live.Snapshot;
import io.sluice.cli.live.SnapshotTables;
import io.sluice.cli.live.Target;
import io.sluice.cli.text.Numbers;
import io.sluice.cli.text.Printer;
import io.sluice.cli.text.Style;
import io.sluice.cli.text.TextTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.jline.utils.AttributedString;

/**
 * Measures a small query alone, beside a flood of large ones, and beside them through Sluice. All
 * come from one user and one pool, and there is no policy.
 */
public final class NoisyNeighbour {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int POOL_SIZE = Math.min(160, 10 * CORES);
  private static final int REPORT_CLIENTS = Math.min(256, 16 * CORES);
  private static final int CHECKOUT_CLIENTS = 2;
  private static final int CHECKOUT_PAUSE_MILLIS = 10;
  private static final int STEPS = 24;

  /** The application's data source, and whether that is Sluice's. */
  private record Application(DataSource source, boolean governed) {
    ClientThreads checkouts(int count, long pauseMillis) {
      return new ClientThreads(
          count, () -> pauseMillis, () -> Query.HISTORY.run(source.getConnection()));
    }

    ClientThreads reports(int count, long pauseMillis) {
      return new ClientThreads(
          count, () -> pauseMillis, () -> Query.REPORT.run(source.getConnection()));
    }
  }

  private record Result(
      String name,
      Times checkout,
      double checkoutsPerSecond,
      double reportsPerSecond,
      List<AttributedString> queues) {}

  private final Printer out;
  private final Duration length;

  /**
   * Prepares the demo.
   *
   * @param length how long each run is measured
   */
  public NoisyNeighbour(Printer out, Duration length) {
    this.out = out;
    this.length = length;
  }

  public void run() throws SQLException, InterruptedException {
    out.line(
        Style.BOLD.of("A noisy neighbour"),
        " on embedded H2: ",
        Numbers.count(ShopDatabase.ORDERS),
        " orders, ",
        CORES,
        " cores");
    out.line(
        "  checkout  %s clients read one customer's orders, and pause for %s ms"
            .formatted(CHECKOUT_CLIENTS, CHECKOUT_PAUSE_MILLIS));
    out.line(
        "  reports   %s clients read the whole table, and never pause".formatted(REPORT_CLIENTS));
    out.line("  All share one user and one pool of %s. Sluice has no policy.".formatted(POOL_SIZE));
    out.heading("Measuring");
    try (var shop = new ShopDatabase()) {
      var bare = new Application(shop.pool("shop", POOL_SIZE), false);
      var governed =
          new Application(new SluiceDataSource(bare.source(), ShopDatabase.settings(null)), true);
      warmUp(governed);
      Result alone = measure("checkout alone", bare, 0);
      Result without = measure("without Sluice", bare, REPORT_CLIENTS);
      Result with = measure("through Sluice", governed, REPORT_CLIENTS);
      out.heading("The queues, at the end of the last run");
      out.indented(with.queues());
      out.heading("Checkout's latency");
      var table = new TextTable("", ">median", ">p95", ">p99", ">checkouts/s", ">reports/s");
      addRow(table, alone, Style.PLAIN);
      addRow(table, without, Style.BAD);
      addRow(table, with, Style.GOOD);
      out.indented(table.lines());
    }
  }

  /** Warms up the JIT compiler, or the first run would look worse than it is. */
  private void warmUp(Application application) throws InterruptedException {
    try (var checkout = application.checkouts(1, 1);
        var reports = application.reports(1, 100)) {
      waitFor("warming up", length);
    }
    out.line("  warming up      done");
  }

  private Result measure(String name, Application application, int reportClients)
      throws SQLException, InterruptedException {
    Result result;
    try (var checkout = application.checkouts(CHECKOUT_CLIENTS, CHECKOUT_PAUSE_MILLIS);
        var reports = application.reports(reportClients, 0)) {
      // Nothing is counted until the first reports have ended, and Sluice has found its limit.
      waitFor(
          name, application.governed() ? length.multipliedBy(3).dividedBy(2) : length.dividedBy(4));
      checkout.reset();
      reports.reset();
      double seconds = waitFor(name, length);
      Times times = checkout.times();
      double reportsPerSecond = reports.times().count() / seconds;
      result =
          new Result(
              name,
              times,
              times.count() / seconds,
              reportsPerSecond,
              application.governed() ? queues() : List.of());
    }
    out.line("  ", name, "  ", Numbers.count(result.checkout().count()), " checkouts timed");
    return result;
  }

  /** Waits behind a progress bar, and returns the seconds that really passed. */
  private double waitFor(String name, Duration time) throws InterruptedException {
    long start = System.nanoTime();
    for (long passed = 0; passed < time.toNanos(); passed = System.nanoTime() - start) {
      int done = (int) (STEPS * passed / time.toNanos());
      out.progress(
          "  %-16s".formatted(name), "#".repeat(done), Style.FAINT.of(".".repeat(STEPS - done)));
      Thread.sleep(time.dividedBy(STEPS).toMillis());
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private static List<AttributedString> queues() throws SQLException {
    try (Target target = ShopDatabase.target(null)) {
      return SnapshotTables.queues(Snapshot.take(target).queues(), 0);
    }
  }

  private static void addRow(TextTable table, Result result, Style style) {
    Times times = result.checkout();
    table.row(
        result.name(),
        style.of(times.percentile(50)),
        style.of(times.percentile(95)),
        style.of(times.percentile(99)),
        Math.round(result.checkoutsPerSecond()),
        Math.round(result.reportsPerSecond()));
  }
}
