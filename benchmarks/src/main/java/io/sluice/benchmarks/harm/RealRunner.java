package io.sluice.benchmarks.harm;

import io.sluice.benchmarks.CpuCalibration;
import io.sluice.benchmarks.Threads;
import io.sluice.benchmarks.Timeline;
import io.sluice.benchmarks.Tracing;
import io.sluice.testing.MariaDbServer;
import io.sluice.testing.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** Plays workloads on a real server, by the bare driver's URL or by Sluice's with no policy. */
final class RealRunner implements Runner {
  /** A client hangs if it has not finished this long after the workload's end. */
  private static final double PATIENCE_SECONDS = 30;

  private static final AtomicInteger RUNS = new AtomicInteger();

  private final Dialect dialect;
  private final Callable<String> newDatabase;
  private final String user;
  private final String password;
  private final double roundsPerMilli;

  private RealRunner(Dialect dialect, Callable<String> newDatabase, String user, String password)
      throws Exception {
    this.dialect = dialect;
    this.newDatabase = newDatabase;
    this.user = user;
    this.password = password;
    try (Connection connection = DriverManager.getConnection(newDatabase.call(), user, password)) {
      roundsPerMilli =
          CpuCalibration.roundsPerMilli(connection, dialect.compute().replace("%s", "calibration"));
    }
  }

  static RealRunner on(PostgresServer server) throws Exception {
    server.execute("postgres", "ALTER SYSTEM SET max_connections = 1500");
    // Compiling a query would add CPU time that no step asks for.
    server.execute("postgres", "ALTER SYSTEM SET jit = off");
    server.restart();
    return new RealRunner(
        Dialect.POSTGRES,
        () -> server.url(server.createDatabase("harm")),
        PostgresServer.USER,
        PostgresServer.PASSWORD);
  }

  static RealRunner on(MariaDbServer server) throws Exception {
    return new RealRunner(
        Dialect.MARIADB,
        () -> server.createDatabase("harm"),
        MariaDbServer.USER,
        MariaDbServer.PASSWORD);
  }

  @Override
  public String title() {
    return dialect.name() + ", with Sluice and no policy";
  }

  @Override
  public Scale scale() {
    return Scale.REAL;
  }

  /** Runs quick transactions through Sluice, so that no run pays for compiling the code. */
  void warmUp() throws Exception {
    var fingerprint = new Fingerprint("warm_up", false);
    List<Step> script =
        List.of(
            new Step.Begin(),
            new Step.Lock(fingerprint, 0, Workload.ROWS),
            new Step.Cpu(fingerprint, Length.of(0.01)),
            new Step.Commit());
    var group = new Group("warm-up", 48, false, 0, 3, new Pacing.ClosedLoop(), script);
    run(new Workload(0, 1, group.to(), List.of(group)), true);
  }

  @Override
  public Outcome run(Workload workload, boolean withSluice) throws Exception {
    String bareUrl = newDatabaseWithRows();
    String sluiceUrl =
        bareUrl.replace("jdbc:", "jdbc:sluice:") + "?sluice.name=harm_" + RUNS.incrementAndGet();
    String url = withSluice ? sluiceUrl : bareUrl;
    List<Connection> connections = new ArrayList<>();
    List<Tally> tallies = Tally.forEachGroup(workload);
    List<RealClient> clients = new ArrayList<>();
    var threads = new Threads();
    try {
      for (int index = 0; index < tallies.size(); index++) {
        Group group = workload.groups().get(index);
        for (int client = 0; client < group.clients(); client++) {
          Connection own = connect(group.outsider() ? bareUrl : url, connections);
          Connection other = group.usesAnotherThread() ? connect(url, connections) : own;
          var choices = new Choices(workload, index, client);
          clients.add(new RealClient(group.script(), choices, tallies.get(index), own, other));
        }
      }
      Connection observer = withSluice && Tracing.ENABLED ? connect(url, connections) : null;
      Timeline timeline = Timeline.startingIn(0.3);
      var context = new RealConnection.Context(dialect, roundsPerMilli, timeline);
      clients.forEach(client -> threads.start("client", () -> client.run(context)));
      double end = workload.seconds() + PATIENCE_SECONDS;
      timeline.sleepUntil(0);
      while (threads.await(Tracing.PERIOD_SECONDS) > 0 && timeline.now() < end) {
        if (Tracing.ENABLED) {
          double now = timeline.now();
          String queues = observer == null ? "" : Tracing.queues(observer);
          Tracing.print(now, withSluice ? "with" : "without", queues, Tally.trace(tallies, now));
        }
      }
      return Tally.outcome(tallies);
    } finally {
      threads.interrupt();
      // Closing a connection could wait for a statement that hangs.
      for (Connection connection : connections) {
        connection.abort(Runnable::run);
      }
      threads.await(PATIENCE_SECONDS);
    }
  }

  private Connection connect(String url, List<Connection> opened) throws SQLException {
    Connection connection = DriverManager.getConnection(url, user, password);
    opened.add(connection);
    return connection;
  }

  private String newDatabaseWithRows() throws Exception {
    String url = newDatabase.call();
    try (Connection connection = DriverManager.getConnection(url, user, password);
        Statement statement = connection.createStatement()) {
      statement.execute(Dialect.CREATE_ROWS);
      statement.execute(dialect.fillRows().formatted(Workload.ROWS - 1));
    }
    return url;
  }
}
