package io.sluice.benchmarks.store;

import io.sluice.benchmarks.Table;
import io.sluice.internal.runtime.SluiceRuntime;
import io.sluice.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Logger;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/**
 * What a fleet costs its store. The clients share this JVM, but each has its own scheduler, lease
 * and connections, so to the store they are separate processes. Arguments are the fleets' sizes.
 */
public final class FleetBenchmark {
  private static final int SECONDS = 3;
  private static final Logger LOG = Logger.getLogger("io.sluice");

  /** Each client runs one statement at a time, and thinks in between. */
  private enum Work {
    IDLE("idle", 1000, 0, 0),
    LIGHT("5 statements/s each", 1000, 5, 200),
    SATURATED("all wait for one limit", 0, 50, 0);

    final String label;
    final int limit;
    final long runMillis;
    final long thinkMillis;

    Work(String label, int limit, long runMillis, long thinkMillis) {
      this.label = label;
      this.limit = limit;
      this.runMillis = runMillis;
      this.thinkMillis = thinkMillis;
    }

    int limit(int clients) {
      return limit > 0 ? limit : Math.min(10, clients / 2);
    }
  }

  private final Recorder waits = new Recorder(3);
  private volatile boolean going = true;

  private FleetBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    // Only one of the clients in this JVM can have the name's JMX beans, and the others say so.
    LOG.setFilter(line -> !line.getMessage().contains("was not registered"));
    int[] sizes =
        arguments.length == 0
            ? new int[] {2, 20, 50, 200}
            : Arrays.stream(arguments).mapToInt(Integer::parseInt).toArray();
    try (PostgresServer server = PostgresServer.start()) {
      server.execute("postgres", "ALTER SYSTEM SET max_connections = 1000");
      server.restart();
      Table table =
          new Table(
              "clients",
              "calls/s",
              "store's CPU, % of a core",
              "admissions/s",
              "wait p50, ms",
              "wait p99, ms");
      for (Work work : Work.values()) {
        for (int clients : sizes) {
          new FleetBenchmark().measure(table, server, work, clients);
        }
      }
    }
  }

  private void measure(Table table, PostgresServer server, Work work, int clients)
      throws Exception {
    String database = server.createDatabase("fleet");
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Connection> connections = new ArrayList<>();
    for (int i = 0; i < clients; i++) {
      String store = server.url(database) + "?ApplicationName=client" + i;
      connections.add(Contender.sluice(store, "fleet", 1000, work.limit(clients)));
    }
    List<Future<?>> loops = new ArrayList<>();
    for (Connection connection : work == Work.IDLE ? List.<Connection>of() : connections) {
      loops.add(threads.submit(() -> loop(connection, work)));
    }
    Thread.sleep(1500 + 15L * clients);

    try (Connection store = server.connect(database)) {
      double cpu = -cpuSeconds(store);
      long calls = -numbers(store, "SELECT sum(sequence) FROM sluice.processes").get(0);
      waits.reset();
      Thread.sleep(SECONDS * 1000L);
      Histogram waited = waits.getIntervalHistogram();
      calls += numbers(store, "SELECT sum(sequence) FROM sluice.processes").get(0);
      cpu += cpuSeconds(store);
      table.row(
          clients + ", " + work.label,
          "%,.1f",
          (double) calls / SECONDS,
          100 * cpu / SECONDS,
          (double) waited.getTotalCount() / SECONDS,
          waited.getValueAtPercentile(50) / 1e6,
          waited.getValueAtPercentile(99) / 1e6);
    }

    going = false;
    for (Future<?> loop : loops) {
      loop.get();
    }
    threads.shutdown();
    for (Connection connection : connections) {
      connection.close();
    }
    SluiceRuntime.get().stopUnused();
  }

  private long loop(Connection connection, Work work) throws SQLException, InterruptedException {
    long done = 0;
    try (PreparedStatement query = connection.prepareStatement(Contender.QUERY)) {
      for (; going; done++) {
        Thread.sleep(ThreadLocalRandom.current().nextLong(2 * work.thinkMillis + 1));
        long start = System.nanoTime();
        try (ResultSet open = query.executeQuery()) {
          waits.recordValue(System.nanoTime() - start);
          Thread.sleep(work.runMillis);
        }
      }
    }
    return done;
  }

  /** Of the server's processes that serve the clients. Only Linux counts it finely enough. */
  private static double cpuSeconds(Connection store) throws SQLException, IOException {
    String clients = "SELECT pid FROM pg_stat_activity WHERE application_name LIKE 'client%'";
    long nanos = 0;
    for (long pid : numbers(store, clients + " AND datname = current_database()")) {
      String statistics = Files.readString(Path.of("/proc/" + pid + "/schedstat"));
      nanos += Long.parseLong(statistics.substring(0, statistics.indexOf(' ')));
    }
    return nanos / 1e9;
  }

  private static List<Long> numbers(Connection store, String query) throws SQLException {
    List<Long> numbers = new ArrayList<>();
    try (Statement statement = store.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        numbers.add(rows.getLong(1));
      }
    }
    return numbers;
  }
}
