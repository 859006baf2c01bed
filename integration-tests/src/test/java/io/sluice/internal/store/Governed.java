package io.sluice.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.runtime.SluiceRuntime;
import io.sluice.testing.Patience;
import io.sluice.testing.PostgresServer;
import io.sluice.testing.Servers;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** A database that keeps its own record of what ran in it and when, beside a store for it. */
final class Governed implements AutoCloseable {
  private static final String SCHEMA =
      """
      CREATE UNLOGGED TABLE log (process bigint, number bigint, started float8, ended float8);
      GRANT ALL ON log TO PUBLIC;
      CREATE FUNCTION seconds() RETURNS float8 RETURN date_part('epoch', clock_timestamp());
      CREATE PROCEDURE work(process bigint, number bigint) LANGUAGE plpgsql AS $$
      DECLARE started float8 := seconds();
      BEGIN
        PERFORM pg_sleep(0.01);
        INSERT INTO log VALUES (process, number, started, seconds());
      END $$;
      CREATE PROCEDURE hold(gate int) LANGUAGE plpgsql AS $$
      BEGIN PERFORM pg_advisory_xact_lock_shared(gate); END $$
      """;

  private static final int GATES = 100;

  final PostgresServer server = Servers.postgres();
  final String database = server.createDatabase("governed");
  private final String policy;
  private final Connection connection = server.connect(database);
  private final PostgresServer storeServer;
  final String storeDatabase;

  /** In the policy, single quotes stand for double ones. */
  Governed(String policy, PostgresServer storeServer) throws SQLException {
    this.policy = policy.replace('\'', '"');
    this.storeServer = storeServer;
    storeDatabase = storeServer.createDatabase("store");
    server.execute(database, SCHEMA);
    numbers("SELECT count(pg_advisory_lock(gate)) FROM generate_series(1, " + GATES + ") gate");
  }

  Governed(String policy) throws SQLException {
    this(policy, Servers.postgres());
  }

  String url() {
    return url(storeServer.port());
  }

  /** A URL that reaches the store through this port. */
  String url(int storePort) {
    String store = "jdbc:postgresql://127.0.0.1:" + storePort + "/" + storeDatabase;
    return "jdbc:sluice:%s?sluice.name=%s&sluice.store=%s&sluice.storeUser=%s&sluice.storePassword=%s&sluice.config=%s"
        .formatted(
            server.url(database).substring("jdbc:".length()),
            database,
            URLEncoder.encode(store, UTF_8),
            PostgresServer.USER,
            PostgresServer.PASSWORD,
            URLEncoder.encode(policy, UTF_8).replace("+", "%20"));
  }

  /** The database's clock, in seconds. */
  double now() throws SQLException {
    return numbers("SELECT seconds()").get(0);
  }

  /** The most calls of {@code work} that ran at once, at any moment since then. */
  int peakSince(double since) throws SQLException {
    return numbers(
            """
            SELECT coalesce(max(running), 0) FROM (
              SELECT at, sum(change) OVER (ORDER BY at, change) AS running
              FROM log, LATERAL (VALUES (started, 1), (ended, -1)) event (at, change)) events
            WHERE at >= %s
            """
                .formatted(since))
        .get(0)
        .intValue();
  }

  /** Waits until that many run at once, from now on. */
  void awaitPeak(int running, Duration within) throws Exception {
    double since = now();
    await(within, running + " running at once", () -> peakSince(since) >= running);
  }

  /** Waits until the database has logged that many more statements. */
  void awaitMore(int statements) throws Exception {
    double goal = numbers("SELECT count(*) FROM log").get(0) + statements;
    await("more statements", () -> numbers("SELECT count(*) FROM log").get(0) >= goal);
  }

  /** Ends the workers' load, and checks that each statement that they sent ran exactly once. */
  void stop(List<Worker> workers) throws SQLException {
    for (Worker worker : workers) {
      double sent = (double) worker.stop();
      String ofWorker = " FROM log WHERE process = " + worker.jvm.pid();
      assertThat(sent).isPositive();
      assertThat(numbers("SELECT count(*)" + ofWorker)).containsExactly(sent);
      assertThat(numbers("SELECT count(DISTINCT number)" + ofWorker)).containsExactly(sent);
    }
  }

  /** The gates at which a call of {@code hold} is held up now. */
  List<Integer> held() throws SQLException {
    return numbers(
            "SELECT objid FROM pg_locks JOIN pg_database d ON d.oid = database"
                + " WHERE locktype = 'advisory' AND NOT granted AND datname = current_database()"
                + " ORDER BY 1")
        .stream()
        .map(Double::intValue)
        .toList();
  }

  /** Waits until exactly these run, and the store knows of so many waiters. */
  void expect(int waiting, Integer... gates) throws Exception {
    await(
        "gates " + List.of(gates) + " and " + waiting + " waiting",
        () ->
            held().equals(List.of(gates))
                && stored("sum(waiting) FROM sluice.claims") == waiting
                && stored("sum(cardinality(granted)) FROM sluice.claims") == 0);
  }

  /**
   * Lets the calls of {@code hold} at that gate end, once the reuse time has passed. Order holds
   * only after that, and it runs on the other processes' own clocks.
   */
  void open(int gate) throws SQLException {
    numbers("SELECT count(*) FROM pg_sleep(0.1)");
    numbers("SELECT pg_advisory_unlock(" + gate + ")::int");
  }

  long stored(String selection) throws SQLException {
    try (Connection store = storeServer.connect(storeDatabase);
        Statement statement = store.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + selection)) {
      row.next();
      return row.getLong(1);
    }
  }

  /** Lets everything end, and waits until the store agrees that nothing is left. */
  void awaitEmpty() throws Exception {
    numbers("SELECT count(*) FROM pg_advisory_unlock_all()");
    await(
        "an empty store",
        () ->
            stored("sum(held + places + waiting + cardinality(granted)) FROM sluice.claims") == 0);
  }

  List<Double> numbers(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      List<Double> numbers = new ArrayList<>();
      while (rows.next()) {
        numbers.add(rows.getDouble(1));
      }
      return numbers;
    }
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    await(Duration.ofSeconds(20), what, condition);
  }

  /** Other processes have no latch to offer, so this polls. */
  static void await(Duration within, String what, Callable<Boolean> condition) throws Exception {
    new Patience(within, Duration.ofMillis(40)).await(what, condition);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
    SluiceRuntime.get().stopUnused();
  }
}
