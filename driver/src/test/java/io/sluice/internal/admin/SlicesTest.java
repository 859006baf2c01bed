package io.sluice.internal.admin;

import static io.sluice.internal.admin.Site.outcome;
import static io.sluice.internal.admin.Site.start;
import static io.sluice.internal.admin.Site.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scheduler visits waiters and instances 128 at a time, so these tests have more than that. */
class SlicesTest {
  private static final int WAITERS = 300;
  private static final List<Integer> ALL = IntStream.range(0, WAITERS).boxed().toList();

  private final List<Statement> statements = new ArrayList<>();
  private final List<Future<?>> results = new ArrayList<>();
  private @TempDir Path folder;
  private Site site;

  private static String policy(String queue, boolean partitioned, String firstRules) {
    return """
        {"queues": {"%s": {"maxConcurrent": 1, "maxQueued": 1000, "partitioned": %s}},
         "rules": [{"user": "dba", "queues": []}, %s {"queues": ["%1$s"]}],
         "organization": {"admins": ["dba"], "idleTimeout": "1h"}}"""
        .formatted(queue, partitioned, firstRules);
  }

  /**
   * Lines up waiters in the paused queue {@code q}. Each has a partition of its own, and keeps its
   * slot once it has run.
   */
  private void enqueueAll(boolean partitioned, String sql) throws Exception {
    site = Site.inFile(folder.resolve("queues.json"), policy("q", partitioned, ""));
    site.admin("CREATE TABLE ran(turn IDENTITY, waiter INT)");
    site.admin("SLUICE PAUSE QUEUE q");
    for (int i : ALL) {
      Statement statement = site.connect("bob").createStatement();
      String text = "/* sluice.partition='" + i + "' */ " + sql.formatted(i);
      statements.add(statement);
      results.add(start(() -> statement.execute(text)));
      until(() -> statement.getWarnings() != null);
    }
  }

  private void reload(String policy) throws Exception {
    Files.writeString(folder.resolve("queues.json"), policy);
  }

  @AfterEach
  void nothingIsLeft() throws SQLException {
    site.close();
  }

  @Test
  void viewsAndWarningsGiveEveryPositionAndCancelsFindTheirWaiter() throws Exception {
    enqueueAll(false, "SELECT * FROM t");
    List<Map<String, Object>> waiters = site.waiters();
    assertThat(waiters).hasSize(WAITERS);
    for (int i : ALL) {
      assertThat(waiters.get(i))
          .containsEntry("partition", String.valueOf(i))
          .containsEntry("position", i + 1);
    }
    assertThat(statements.get(299).getWarnings().getMessage()).contains("position 300");

    for (int i = WAITERS - 2; i >= 0; i--) {
      if (i % 2 == 0) {
        statements.get(i).cancel();
      } else {
        site.admin("SLUICE CANCEL " + waiters.get(i).get("id"));
      }
      Future<?> cancelled = results.get(i);
      assertThatThrownBy(() -> outcome(cancelled)).hasMessageStartingWith("QUERY_CANCELLED");
    }
    assertThat(statements.get(299).getWarnings().getMessage()).contains("position 1 ");
    assertThat(site.queue("q")).containsEntry("waiting", 1).containsEntry("cancelled", 299L);
  }

  @Test
  void aRaisedLimitStartsAsManyAsItAllowsAndThoseAreTheFirst() throws Exception {
    enqueueAll(false, "SELECT * FROM t");
    site.admin("SLUICE ALTER QUEUE q SET OPTIONS (max_concurrent = 270)");
    site.admin("SLUICE RESUME QUEUE q");

    assertThat(site.queue("q")).containsEntry("running", 270).containsEntry("waiting", 30);
    for (Future<?> result : results.subList(0, 270)) {
      outcome(result);
    }
    assertThat(results.subList(270, WAITERS)).noneMatch(Future::isDone);
  }

  @Test
  void aRenamedQueueKeepsTheOrderOfItsWaitersAndANewRuleSeesEach() throws Exception {
    enqueueAll(false, "INSERT INTO ran(waiter) VALUES (%d)");
    reload(policy("renamed", false, "{\"partition\": \".*7\", \"deny\": \"No sevens\"},"));

    for (int i : ALL) {
      Future<?> result = results.get(i);
      if (i % 10 == 7) {
        assertThatThrownBy(() -> outcome(result)).hasMessageContaining("No sevens");
      } else {
        outcome(result);
      }
    }
    assertThat(site.admin("SELECT waiter FROM ran ORDER BY turn"))
        .extracting(row -> row.get("WAITER"))
        .isEqualTo(ALL.stream().filter(i -> i % 10 != 7).toList());
  }

  @Test
  void aChangeAndAViewReachEveryInstance() throws Exception {
    enqueueAll(true, "SELECT * FROM t");
    assertThat(site.admin("SLUICE SHOW QUEUES"))
        .hasSize(WAITERS)
        .allSatisfy(row -> assertThat(row).containsEntry("waiting", 1));

    site.admin("SLUICE RESUME QUEUE q");

    assertThat(site.admin("SLUICE SHOW QUEUES"))
        .hasSize(WAITERS)
        .allSatisfy(row -> assertThat(row).containsEntry("running", 1).containsEntry("waiting", 0));
    for (Future<?> result : results) {
      outcome(result);
    }
  }

  @Test
  void aDryRunLetsEveryWaiterGo() throws Exception {
    enqueueAll(false, "SELECT * FROM t");
    reload(policy("q", false, "").replace("\"admins\"", "\"enforce\": false, \"admins\""));

    for (Future<?> result : results) {
      outcome(result);
    }
  }
}
