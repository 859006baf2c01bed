package io.sluice.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.config.Settings;
import io.sluice.internal.policy.PolicyReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class ChangeUnderLoadTest {
  private static final String URL = "jdbc:h2:mem:change-under-load";
  private static final int THREADS = 12;
  private static final String ADMIN = ", \"organization\": {\"admins\": [\"sa\"]}}";

  private static final List<String> FILES =
      List.of(
          """
          {"queues": {"a": {"maxConcurrent": 1}, "b": {"maxConcurrent": 2}},
           "rules": [{"queues": ["a", "b"]}]""",
          """
          {"queues": {"a": {"maxConcurrent": 2, "order": "fair"}, "b": {"maxConcurrent": 1}},
           "rules": [{"queues": ["b", "a"]}]""",
          """
          {"queues": {"a": {"maxConcurrent": 1}, "p.${PROJECT}": {"maxConcurrent": 1}},
           "rules": [{"queues": ["p.${PROJECT}", "a"]}],
           "reservations": {"r": {"targetConcurrency": 1}},
           "projects": {"p0": {"reservation": "r"}, "p1": {"reservation": "r"}}""");

  private static final List<String> CHANGES =
      List.of(
          "ALTER QUEUE a SET OPTIONS (max_concurrent = 3)",
          "ALTER QUEUE a SET OPTIONS (max_concurrent = 1)",
          "ALTER PROJECT p1 SET OPTIONS (reservation = NULL, weight = 3)",
          "RESUME QUEUE a",
          "RESET ALL");

  private final Properties properties = new Properties();
  private final AtomicBoolean done = new AtomicBoolean();
  private final Semaphore progress = new Semaphore(0);

  /** Files are handed over as the watcher does, which by itself takes two a second at most. */
  @Test
  void aThousandReloadsAndAltersLoseNoWaiterStartNoneTwiceAndLeakNoSlot() throws Exception {
    properties.put("user", "sa");
    properties.put("sluice.name", "change-under-load");
    properties.put("sluice.config", FILES.get(0) + ADMIN);
    Engine engine = SluiceRuntime.get().engine(new Settings(URL, properties));
    Logger log = Logger.getLogger("io.sluice");
    log.setLevel(Level.WARNING);
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (Connection admin = connect();
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE TABLE runs(thread INT, n INT, PRIMARY KEY (thread, n))");
      List<Future<Integer>> inserted = new ArrayList<>();
      for (int i = 0; i < THREADS; i++) {
        int thread = i;
        inserted.add(threads.submit(() -> insertUntilDone(thread)));
      }

      Random random = new Random(7);
      for (int i = 0; i < 1000; i++) {
        // The pause makes sure that each change meets waiters.
        statement.execute("SLUICE PAUSE QUEUE a");
        while (engine.operations().queues().stream().allMatch(queue -> queue.waiting() == 0)) {
          LockSupport.parkNanos(50_000);
        }
        String file = FILES.get(random.nextInt(FILES.size())) + ADMIN;
        engine.policies().replaceFile(PolicyReader.read("file", file, false));
        progress.drainPermits();
        statement.execute("SLUICE " + CHANGES.get(random.nextInt(CHANGES.size())));
        statement.execute("SLUICE RESUME QUEUE a");
        assertThat(progress.tryAcquire(30, TimeUnit.SECONDS)).as("a statement ended").isTrue();
      }
      done.set(true);

      int total = 0;
      for (Future<Integer> count : inserted) {
        total += count.get(30, TimeUnit.SECONDS);
      }
      try (ResultSet rows = statement.executeQuery("SELECT COUNT(*) FROM runs")) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getInt(1)).isEqualTo(total).isGreaterThanOrEqualTo(1000);
      }
      assertThat(engine.operations().queries()).isEmpty();
      assertThat(engine.operations().queues())
          .allMatch(queue -> queue.running() == 0 && queue.waiting() == 0);
    } finally {
      done.set(true);
      threads.shutdownNow();
      log.setLevel(null);
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(URL.replace("jdbc:", "jdbc:sluice:"), properties);
  }

  /** A statement that ran twice, or ran though it was refused, breaks the primary key. */
  private int insertUntilDone(int thread) throws SQLException {
    int n = 0;
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      while (!done.get()) {
        try {
          statement.execute(
              "/* sluice.project='p%d' */ INSERT INTO runs VALUES (%d, %d)"
                  .formatted(thread % 3, thread, n));
          n++;
          progress.release();
        } catch (SQLException e) {
          assertThat(e.getMessage()).startsWith("QUERY_CANCELLED: reservation \"r\" was deleted");
        }
      }
    }
    return n;
  }
}
