package io.sluice.internal.store;

import static io.sluice.testing.PostgresServer.PASSWORD;
import static io.sluice.testing.PostgresServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Daemon;
import io.sluice.testing.Servers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Separate JVMs under one policy. What runs is counted by the governed database. */
@Timeout(120)
class SharedLimitsIT {
  private static final String CHAIN =
      """
      {'queues': {'user.${USER}': {'maxConcurrent': 8}, 'global': {'maxConcurrent': 5}},
       'rules': [{'queues': ['user.${USER}', 'global']}]}
      """;

  private static String oneQueue(String options, String more) {
    return "{'queues': {'q': {%s}}, 'rules': [{'queues': ['q']}] %s}".formatted(options, more);
  }

  /** Starts a statement that runs until its gate opens. */
  static void hold(Worker worker, int gate, String hints) {
    worker.start("gate " + gate, USER, "/* " + hints + " */ CALL hold(" + gate + ")");
  }

  @Test
  void fourProcessesOf32ThreadsNeverExceedALimit() throws Exception {
    try (var db = new Governed(CHAIN)) {
      List<Worker> workers = Worker.pooled(4, db.url());
      workers.parallelStream().forEach(worker -> worker.load(32));
      db.awaitMore(1500);
      db.stop(workers);

      assertThat(db.peakSince(0)).isEqualTo(5);
      db.awaitEmpty();
    }
  }

  @Test
  void worksBehindPgBouncerInTransactionMode() throws Exception {
    Servers.require("pgbouncer");
    try (var db = new Governed(CHAIN);
        var pgbouncer = Daemon.pgbouncer(db.server)) {
      List<Worker> workers = Worker.pooled(4, db.url(pgbouncer.port()));
      workers.parallelStream().forEach(worker -> worker.load(8));
      db.awaitMore(600);
      db.stop(workers);

      assertThat(db.peakSince(0)).isEqualTo(5);
      assertThat(db.stored("count(*) FROM sluice.processes")).isEqualTo(4);
      db.awaitEmpty();
    }
  }

  @Test
  void aFreedSlotGoesToTheWaiterThatIsFirstAnywhere() throws Exception {
    try (var db = new Governed(oneQueue("'maxConcurrent': 1", ""))) {
      List<Worker> workers = Worker.pooled(3, db.url());
      hold(workers.get(0), 1, "");
      db.expect(0, 1);
      hold(workers.get(2), 2, "sluice.priority='batch'");
      db.expect(1, 1);
      hold(workers.get(1), 3, "");
      db.expect(2, 1);
      hold(workers.get(0), 4, "");
      db.expect(3, 1);

      db.open(1);
      db.expect(2, 3);
      db.open(3);
      db.expect(1, 4);
      db.open(4);
      db.expect(0, 2);
      db.awaitEmpty();
    }
  }

  /** A reservation of five, four of them project A's and one B's: B's waiter is next. */
  @Test
  void bigQuerysExample() throws Exception {
    String policy =
        """
        {'reservations': {'r': {'targetConcurrency': 5}},
         'projects': {'A': {'reservation': 'r'}, 'B': {'reservation': 'r'}}}
        """;
    try (var db = new Governed(policy)) {
      List<Worker> workers = Worker.pooled(3, db.url());
      for (int gate = 1; gate <= 4; gate++) {
        hold(workers.get(gate % 2), gate, "sluice.project='A'");
      }
      hold(workers.get(2), 5, "sluice.project='B'");
      db.expect(0, 1, 2, 3, 4, 5);
      hold(workers.get(0), 6, "sluice.project='A'");
      db.expect(1, 1, 2, 3, 4, 5);
      hold(workers.get(2), 7, "sluice.project='B'");
      db.expect(2, 1, 2, 3, 4, 5);

      db.open(2);
      db.expect(1, 1, 3, 4, 5, 7);
      db.awaitEmpty();
    }
  }

  /** One task at a time for each user, two in each process, and three in all. */
  @Test
  void dbosExample() throws Exception {
    String policy =
        """
        {'queues': {'user': {'maxConcurrent': 1, 'partitioned': true},
                    'worker': {'maxConcurrent': 2, 'shared': false},
                    'all': {'maxConcurrent': 3}},
         'rules': [{'queues': ['user', 'worker', 'all']}]}
        """;
    try (var db = new Governed(policy)) {
      List<Worker> workers = Worker.pooled(2, db.url());
      hold(workers.get(0), 1, "sluice.partition='ann'");
      db.expect(0, 1);
      hold(workers.get(1), 2, "sluice.partition='ann'");
      hold(workers.get(0), 3, "sluice.partition='bob'");
      db.expect(1, 1, 3);
      hold(workers.get(0), 4, "sluice.partition='cy'");
      hold(workers.get(1), 5, "sluice.partition='di'");
      db.expect(1, 1, 3, 5);
      hold(workers.get(1), 6, "sluice.partition='ed'");
      db.expect(2, 1, 3, 5);

      db.open(5);
      db.expect(1, 1, 3, 6);
      db.open(6);
      db.open(1);
      db.expect(0, 2, 3, 4);
      db.awaitEmpty();
    }
  }

  @Test
  void aRateHoldsOverAllProcesses() throws Exception {
    try (var db =
        new Governed(oneQueue("'maxConcurrent': 50, 'rate': {'limit': 10, 'period': '1s'}", ""))) {
      List<Worker> workers = Worker.pooled(3, db.url());
      double start = db.now();
      workers.forEach(worker -> worker.load(2));
      db.awaitMore(21);
      db.stop(workers);

      List<Double> starts = db.numbers("SELECT started FROM log ORDER BY 1");
      for (int i = 0; i < starts.size(); i++) {
        assertThat(starts.get(i) - start).isGreaterThanOrEqualTo(Math.floor(i / 10.0));
      }
    }
  }

  @Test
  void placesAreCountedOverAllProcesses() throws Exception {
    String neverWaits = ", 'projects': {'hasty': {'interactiveQueueTimeout': -1}}";
    String hasty = "/* sluice.project='hasty' */ CALL work(0, 0)";
    try (var db = new Governed(oneQueue("'maxConcurrent': 1, 'maxQueued': 1", neverWaits))) {
      List<Worker> workers = Worker.pooled(3, db.url());
      for (Worker worker : workers) {
        assertThat(worker.run(hasty)).isEmpty();
      }
      hold(workers.get(0), 1, "");
      db.expect(0, 1);
      assertThat(workers.get(1).run(hasty)).startsWith("ADMISSION_DENIED");
      hold(workers.get(1), 2, "");
      db.expect(1, 1);

      assertThat(workers.get(2).run("CALL work(0, 0)"))
          .startsWith("QUERY_QUEUE_FULL")
          .contains("1 of 1 running, 1 waiting", "1 by other processes");
      db.awaitEmpty();
    }
  }

  @Test
  void aRefusalNamesTheRateThatAnotherProcessHasUsedUp() throws Exception {
    try (var db =
        new Governed(
            oneQueue(
                "'maxConcurrent': 5, 'rate': {'limit': 1, 'period': '1h'}",
                ", 'organization': {'interactiveQueueTimeout': -1}"))) {
      List<Worker> workers = Worker.pooled(2, db.url());
      assertThat(workers.get(0).run("CALL work(0, 0)")).isEmpty();

      assertThat(workers.get(1).run("CALL work(0, 0)"))
          .startsWith("ADMISSION_DENIED")
          .contains("at its rate limit");
    }
  }

  @Test
  void anIdleReaderLosesItsSlotToAWaiterElsewhereAndOverdrawsIfThatStalls() throws Exception {
    try (var db =
            new Governed(
                oneQueue("'maxConcurrent': 1", ", 'organization': {'idleTimeout': '300ms'}"));
        Connection editor = DriverManager.getConnection(db.url(), USER, PASSWORD);
        Statement statement = editor.createStatement()) {
      editor.setAutoCommit(false);
      statement.execute("SELECT process FROM log");
      hold(Worker.pooled(1, db.url()).get(0), 1, "");
      db.expect(0, 1);

      assertThat(statement.execute("SELECT process FROM log")).isTrue();
      assertThat(db.held()).containsExactly(1);
    }
  }

  @Test
  void aThreadOverdrawsOnlyIfAllProcessesTogetherLeaveNoSlot() throws Exception {
    try (var db = new Governed(oneQueue("'maxConcurrent': 2", ""));
        Connection outer = DriverManager.getConnection(db.url(), USER, PASSWORD);
        Connection inner = DriverManager.getConnection(db.url(), USER, PASSWORD);
        Statement first = outer.createStatement();
        Statement second = inner.createStatement()) {
      outer.setAutoCommit(false);
      first.execute("CALL work(0, 0)");
      second.execute("CALL work(0, 1)");
      assertThat((Object) second.getWarnings()).isNull();

      hold(Worker.pooled(1, db.url()).get(0), 1, "");
      db.expect(0, 1);
      second.execute("CALL work(0, 2)");
      assertThat(second.getWarnings().getMessage()).startsWith("OVERDRAFT");
    }
  }

  @Test
  void aProcessThatExitsGivesItsSlotBackAtOnce() throws Exception {
    try (var db = new Governed(oneQueue("'maxConcurrent': 1", ""))) {
      Worker script = new Worker().use(db.url());
      script.run("CALL work(0, 0)");
      script.jvm.finish();

      assertThat(db.stored("count(*) FROM sluice.claims")).isZero();
    }
  }

  @Test
  void anIdleProcessMakesOneCallASecond() throws Exception {
    try (var db = new Governed(CHAIN)) {
      Worker.pooled(1, db.url()).get(0).run("CALL work(0, 0)");
      db.awaitEmpty();
      long start = System.nanoTime();
      long before = db.stored("sequence FROM sluice.processes");

      Governed.await("3 calls", () -> db.stored("sequence FROM sluice.processes") >= before + 3);

      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(2));
    }
  }
}
