package io.sluice.internal.store;

import static io.sluice.internal.store.Governed.await;
import static io.sluice.testing.PostgresServer.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code SLUICE} statements in one JVM, about and for the others. */
@Timeout(120)
class SharedCommandsIT {
  private Governed db;
  private Worker first;
  private Worker second;
  private Worker console;

  /** Ann runs a statement in one process, and Bob waits in another. */
  @BeforeEach
  void start() throws Exception {
    db =
        new Governed(
            """
            {'queues': {'user.${USER}': {'maxConcurrent': 3}, 'global': {'maxConcurrent': 1}},
             'rules': [{'queues': ['user.${USER}', 'global']}],
             'organization': {'admins': ['postgres']}}
            """);
    db.server.createUser("ann", PASSWORD);
    db.server.createUser("bob", PASSWORD);
    List<Worker> workers = Worker.pooled(3, db.url());
    first = workers.get(0);
    second = workers.get(1);
    console = workers.get(2);
    first.start("ann's", "ann", "CALL hold(1)");
    db.expect(0, 1);
    second.start("bob's", "bob", "CALL hold(2)");
    db.expect(1, 1);
    // A view is up to a second old, and may show bob still asking for the first queue of his chain.
    await(
        "both in view",
        () -> {
          List<String> rows = queries("postgres");
          return rows.size() == 2
              && rows.get(0).contains("RUNNING")
              && rows.get(1).contains("queue=global");
        });
  }

  @AfterEach
  void stop() throws Exception {
    db.awaitEmpty();
    db.close();
  }

  private List<String> queries(String user) {
    return List.of(console.run(user, "SLUICE SHOW QUERIES").split(";"));
  }

  private String cancel(int row, String user) {
    return console.run(
        user, "SLUICE CANCEL " + queries(user).get(row).replaceAll("id=(\\d+),.*", "$1"));
  }

  @Test
  void showHasAllProcesses() {
    assertThat(console.run("SLUICE SHOW QUEUES"))
        .contains("queue=global,running=1,waiting=1,max_concurrent=1")
        .contains("queue=user.ann,running=1,waiting=0", "queue=user.bob,running=1,waiting=0");
    assertThat(queries("bob"))
        .satisfiesExactly(
            row ->
                assertThat(row)
                    .contains("RUNNING,user=ann", "process=" + first.jvm.pid(), "sql=null"),
            row ->
                assertThat(row)
                    .contains("WAITING,user=bob", "queue=global,position=1", "sql=CALL hold(?)")
                    .contains("process=" + second.jvm.pid()));
  }

  @Test
  void cancelReachesAnotherProcess() {
    assertThat(cancel(0, "bob")).startsWith("QUERY_REJECTED");

    assertThat(cancel(1, "bob")).contains("Cancelled");
    assertThat(second.outcome("bob's")).startsWith("QUERY_CANCELLED");
    assertThat(cancel(0, "postgres")).contains("Cancelled");
    assertThat(first.outcome("ann's")).startsWith("QUERY_CANCELLED");
  }

  @Test
  void alterHoldsForAllAndOutlastsItsProcess() throws Exception {
    Worker passing = new Worker().use(db.url());
    assertThat(passing.run("SLUICE ALTER QUEUE \"global\" SET OPTIONS (max_concurrent = 3)"))
        .contains("The store keeps this");
    passing.jvm.finish();
    db.expect(0, 1, 2);

    console.run("SLUICE PAUSE QUEUE \"global\"");
    first.start("paused", "ann", "CALL hold(3)");
    db.expect(1, 1, 2);
    second.run("SLUICE RESUME QUEUE \"global\"");
    db.expect(0, 1, 2, 3);
  }
}
