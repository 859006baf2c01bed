package io.sluice.benchmarks.admin;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.sluice.Sluice;
import io.sluice.SluiceMetrics;
import io.sluice.benchmarks.Table;
import io.sluice.internal.config.Settings;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.Query;
import io.sluice.internal.runtime.SluiceRuntime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Views, warnings, cancels and reloads at their largest, through JDBC on H2: how long they take,
 * how long they keep a statement from the scheduler's lock, and what watching costs the statements.
 * Each waiter is a thread with a connection.
 */
public final class ViewsBenchmark {
  private static final int WAITERS = 20_000;
  private static final int INSTANCES = 100_000;
  private static final int REPEATS = 15;
  private static final int ROUNDS = 9;
  private static final String URL = "jdbc:sluice:h2:mem:views";
  private static final String POLICY =
      """
      {"queues": {"%1$s": {"maxConcurrent": 1, "order": "fair"},
                  "tenant": {"maxConcurrent": 1, "partitioned": true, "rate": {"limit": 1, "period": "1h"}},
                  "user.${USER}": {"maxConcurrent": 5}, "global": {"maxConcurrent": 100}},
       "rules": [%2$s {"source": "waiter", "queues": ["%1$s"]}, {"source": "tenant", "queues": ["tenant"]},
                 {"queues": ["user.${USER}", "global"]}],
       "organization": {"admins": ["app"]}}""";
  private static final String TABLE_RULE =
      "{\"source\": \"waiter\", \"table\": \"secrets\", \"deny\": \"No\"},";

  private static volatile @Nullable Object sink;

  private interface Job {
    void run() throws Exception;
  }

  private ViewsBenchmark() {}

  public static void main(String[] args) throws Exception {
    Engine engine = SluiceRuntime.get().engine(new Settings("jdbc:h2:mem:views", properties("")));
    ExecutorService threads = threads();
    try (Connection admin = connect("");
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE TABLE t(id INT PRIMARY KEY) AS SELECT x FROM SYSTEM_RANGE(0, 999)");
      statement.execute("SLUICE PAUSE QUEUE held");
      List<Statement> waiters = new ArrayList<>();
      for (int i = 0; i < WAITERS; i++) {
        Statement waiter = connect("waiter").createStatement();
        waiters.add(waiter);
        String sql =
            "/* sluice.project='p%d' */ SELECT id FROM t WHERE id = %d AND 'a' <> 'b'"
                .formatted(i % 1000, i);
        var unused = threads.submit(() -> waiter.execute(sql));
      }
      while (engine.operations().queries().size() < WAITERS) {
        Thread.sleep(100);
      }

      double[] costs = costOfWatching(statement);
      try (Connection tenants = connect("tenant");
          Statement each = tenants.createStatement()) {
        for (int i = 0; i < INSTANCES; i++) {
          each.executeQuery("/* sluice.partition='t" + i + "' */ SELECT id FROM t LIMIT 1").close();
        }
      }
      timeOperations(engine, statement, waiters);

      Table watching = new Table("each second", "statements lost, %");
      watching.row("`SHOW QUERIES`, 20,000 waiters", "%.1f", costs[0]);
      watching.row("every meter is read, with a listener added", "%.1f", costs[1]);
    } finally {
      threads.shutdownNow();
    }
  }

  private static void timeOperations(Engine engine, Statement admin, List<Statement> waiters)
      throws Exception {
    Table table =
        new Table("ms", "the first time", "median", "longest wait for the lock, median", "worst");
    Iterator<Query> victims = engine.operations().queries().iterator();
    Iterator<Statement> cancelled = waiters.iterator();
    AtomicInteger changes = new AtomicInteger();
    Map<String, Job> jobs = new LinkedHashMap<>();
    jobs.put("`SHOW QUERIES`", () -> read(admin, "SLUICE SHOW QUERIES"));
    jobs.put("`SHOW QUEUES`", () -> read(admin, "SLUICE SHOW QUEUES"));
    jobs.put(
        "`getWarnings` of the last waiter", () -> sink = waiters.get(WAITERS - 1).getWarnings());
    jobs.put("`SLUICE CANCEL`", () -> admin.execute("SLUICE CANCEL " + victims.next().id()));
    jobs.put("`Statement.cancel`", () -> cancelled.next().cancel());
    jobs.put(
        "`ALTER QUEUE` of all instances",
        () ->
            admin.execute(
                "SLUICE ALTER QUEUE tenant SET OPTIONS (max_concurrent = "
                    + changes.incrementAndGet()
                    + ")"));
    jobs.put(
        "A reload that moves every waiter, by a `table` rule",
        () -> renameQueue(engine, "held" + changes.incrementAndGet()));
    try (LockProbe probe = new LockProbe(engine.scheduler().lock())) {
      for (Map.Entry<String, Job> job : jobs.entrySet()) {
        double[] took = new double[REPEATS];
        double[] waits = new double[REPEATS];
        for (int i = 0; i < REPEATS; i++) {
          probe.takeLongestMillis();
          took[i] = millis(job.getValue());
          waits[i] = probe.takeLongestMillis();
        }
        table.row(
            job.getKey(),
            "%.1f",
            took[0],
            median(took),
            median(waits),
            Arrays.stream(waits).max().orElseThrow());
      }
    }
  }

  /** Applies the policy as its file's watcher would, with the waiters' new queue paused as well. */
  private static void renameQueue(Engine engine, String name) throws Exception {
    Policy policy = PolicyReader.read("benchmark", POLICY.formatted(name, TABLE_RULE), false);
    engine.scheduler().apply(policy.with(Overrides.NONE.pause(policy, name)));
  }

  /** Each round has a second of each kind, so that a drift of the machine hits all alike. */
  private static double[] costOfWatching(Statement admin) throws Exception {
    ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor();
    SimpleMeterRegistry registry = new SimpleMeterRegistry();
    Sluice.addListener(event -> sink = event);
    Job[] jobs = {
      () -> {},
      () -> read(admin, "SLUICE SHOW QUERIES"),
      () -> registry.forEachMeter(meter -> meter.measure().forEach(m -> sink = m.getValue()))
    };
    double[][] lost = new double[2][ROUNDS];
    try (SluiceMetrics metrics = new SluiceMetrics();
        Connection connection = connect("");
        PreparedStatement point = connection.prepareStatement("SELECT id FROM t WHERE id = ?")) {
      metrics.bindTo(registry);
      for (int round = -1; round < ROUNDS; round++) {
        double[] done = new double[jobs.length];
        for (int turn = 0; turn < jobs.length; turn++) {
          int kind = Math.floorMod(round + turn, jobs.length);
          var watched = watcher.schedule(() -> millis(jobs[kind]), 300, TimeUnit.MILLISECONDS);
          done[kind] = statementsInASecond(point);
          watched.get();
        }
        for (int i = 0; i < lost.length; i++) {
          lost[i][Math.max(0, round)] = 100 * (1 - done[i + 1] / done[0]);
        }
      }
    } finally {
      watcher.shutdown();
    }
    return new double[] {median(lost[0]), median(lost[1])};
  }

  private static int statementsInASecond(PreparedStatement point) throws SQLException {
    int count = 0;
    for (long end = System.nanoTime() + 1_000_000_000; System.nanoTime() < end; count++) {
      point.setInt(1, count % 1000);
      point.executeQuery().close();
    }
    return count;
  }

  /** Every cell of every row. */
  private static void read(Statement statement, String sql) throws SQLException {
    int hash = 0;
    try (ResultSet rows = statement.executeQuery(sql)) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int i = 1; i <= columns; i++) {
          hash += String.valueOf(rows.getObject(i)).length();
        }
      }
    }
    sink = hash;
  }

  private static double millis(Job job) throws Exception {
    long start = System.nanoTime();
    job.run();
    return (System.nanoTime() - start) / 1e6;
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }

  /** Virtual threads where the JVM has them. */
  private static ExecutorService threads() throws ReflectiveOperationException {
    return Runtime.version().feature() >= 21
        ? (ExecutorService)
            Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
        : Executors.newCachedThreadPool();
  }

  private static Connection connect(String source) throws SQLException {
    return DriverManager.getConnection(URL, properties(source));
  }

  private static Properties properties(String source) {
    Properties properties = new Properties();
    properties.setProperty("user", "app");
    properties.setProperty("sluice.config", POLICY.formatted("held", ""));
    properties.setProperty("sluice.source", source);
    return properties;
  }
}
