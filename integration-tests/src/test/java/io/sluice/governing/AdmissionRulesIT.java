package io.sluice.governing;

import static io.sluice.governing.Outcomes.assertRefused;
import static io.sluice.governing.Outcomes.await;
import static io.sluice.governing.Outcomes.get;
import static io.sluice.governing.Rig.READ;
import static io.sluice.governing.Rig.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** How long a connection keeps its admission, against PostgreSQL's real locks. */
class AdmissionRulesIT {
  private static final String LONG = "1h";
  private static final String SHORT = "200ms";
  private static final String REPORT = "/* sluice.source='report' */ " + READ;
  private static final String UPDATE = "UPDATE account SET balance = balance + 1 WHERE id = 1";
  private static final String LOCK_WAITS =
      "SELECT count(*) FROM pg_stat_activity"
          + " WHERE wait_event_type = 'Lock' AND datname = current_database()";

  @AutoClose private Rig rig;

  private void start(String idleTimeout) throws SQLException {
    start(idleTimeout, LONG);
  }

  private void start(String idleTimeout, String transactionQueueTimeout) throws SQLException {
    rig =
        new Rig(
            Database.POSTGRESQL,
            """
            {
              "queues": { "q": { "maxConcurrent": 1 }, "reports": { "maxConcurrent": 1 } },
              "rules": [
                { "statementType": "DELETE", "deny": "Nothing is ever deleted" },
                { "source": "report", "queues": ["reports"] },
                { "queues": ["q"] }
              ],
              "organization": { "idleTimeout": "%s", "transactionQueueTimeout": "%s" }
            }
            """
                .formatted(idleTimeout, transactionQueueTimeout));
  }

  @Test
  void furtherStatementsRunUnderTheConnectionsAdmission() throws Exception {
    start(LONG);
    Client holder = rig.holder();
    Future<?> waiter = rig.client().queue(READ);

    holder.run(READ).run(WRITE);
    assertRefused(holder.start("DELETE FROM note"), "QUERY_REJECTED");
    holder.statement.addBatch(WRITE);
    holder.statement.addBatch("DELETE FROM note");
    assertRefused(holder.submit(holder.statement::executeBatch), "QUERY_REJECTED");

    assertThat(rig.shown("q", "admitted")).isOne();
    holder.commit();
    get(waiter);
  }

  @Test
  void aBusyReaderTradesItsAdmissionInAfterAWhile() throws Exception {
    start(SHORT);
    Client editor = rig.holder();
    Future<?> waiter = rig.client().start(WRITE);

    await(
        "the waiter gets a turn",
        () -> {
          editor.run("SELECT pg_sleep(0.02)");
          return waiter.isDone();
        });

    assertThat(rig.notes()).isOne();
  }

  @Test
  void aReaderTradesItsAdmissionInForAnotherChain() throws Exception {
    start(LONG);
    Client reporter = rig.holder("sluice.source=report");
    Client reader = rig.holder();

    Future<?> report = reader.queue(REPORT);

    assertThat(rig.running("q")).isZero();
    reporter.commit();
    get(report);
  }

  @Test
  void aPinnedTransactionOverdrawsAndThatIsMadeUpFor() throws Exception {
    start(LONG);
    Client reporter = rig.holder("sluice.source=report");
    Client next = rig.client();
    Future<?> report = next.queue(REPORT);

    Client writer = rig.client().begin().run(READ + " FOR UPDATE").run(REPORT);

    assertThat(rig.running("reports")).isEqualTo(2);
    assertThat(rig.overdrafts("reports")).isOne();
    reporter.commit();
    assertThat(next.isWaiting()).isTrue();
    writer.commit();
    get(report);
  }

  @Test
  void theOwnerOfASessionLockNeverWaits() throws Exception {
    start(LONG);
    Client owner = rig.client().run("SELECT pg_advisory_lock(7)");
    Future<?> blocked = rig.client().start("SELECT pg_advisory_xact_lock(7)");
    awaitLockWait();

    owner.run(READ).run("SELECT pg_advisory_unlock(7)");

    get(blocked);
    assertThat(rig.overdrafts("q")).isOne();
    assertWaitsLikeAnyOther(owner);
  }

  @Test
  void eachSessionLockOfAPreparedBatchCounts() throws Exception {
    start(LONG);
    Client owner = rig.client();
    runBatch(owner, "SELECT pg_advisory_lock(?)", 7, 8, 9);
    owner.run("SELECT pg_advisory_unlock(9)");
    Future<?> blocked = rig.client().start("SELECT pg_advisory_xact_lock(7)");
    awaitLockWait();

    owner.run(READ);
    runBatch(owner, "SELECT pg_advisory_unlock(?)", 7, 8);

    get(blocked);
    assertThat(rig.overdrafts("q")).isOne();
    assertWaitsLikeAnyOther(owner);
  }

  private static void runBatch(Client client, String sql, int... keys) throws Exception {
    try (PreparedStatement batch = client.connection.prepareStatement(sql)) {
      for (int key : keys) {
        batch.setInt(1, key);
        batch.addBatch();
      }
      client.perform(batch::executeBatch);
    }
  }

  @Test
  void aLockThatWasTriedInVainPinsNothing() throws Exception {
    start(LONG);
    rig.directly("SELECT pg_advisory_lock(7)");
    Client loser = rig.client();
    ResultSet answer = loser.open("SELECT pg_try_advisory_lock(7)");

    assertThat(loser.call(() -> answer.next() && answer.getBoolean(1))).isFalse();

    assertWaitsLikeAnyOther(loser);
  }

  @Test
  void anIdleResultIsTakenBackAndGoesOnByOverdraft() throws Exception {
    start(SHORT);
    Client editor = rig.client();
    ResultSet forgotten = editor.open(READ);
    Client busy = rig.client();
    Future<?> statement = busy.start(rig.database.endless);
    rig.awaitEndless();

    assertThat(editor.call(forgotten::next)).isTrue();

    assertThat(rig.overdrafts("q")).isOne();
    busy.statement.cancel();
    Outcomes.failure(statement);
  }

  @Test
  void anIdleWriterIsTakenBackAndCanStillReleaseItsLocks() throws Exception {
    start(SHORT);
    Client editor = rig.client().begin().run(UPDATE);
    Future<?> blocked = rig.client().start(UPDATE);
    awaitLockWait();

    editor.run(WRITE).commit();

    get(blocked);
    assertThat(rig.overdrafts("q")).isOne();
    assertThat(rig.number("SELECT balance FROM account WHERE id = 1")).isEqualTo(102);
  }

  @Test
  void aReaderWhoseLockStallsTheQueueOverdrawsIt() throws Exception {
    start(SHORT);
    Client reader = rig.holder("sluice.source=report");
    Future<?> migration = rig.client().start("ALTER TABLE account ADD name text");
    awaitLockWait();
    Client outsider = rig.client();
    Future<?> outside = outsider.queue("SELECT * FROM note");

    reader.run("/* sluice.source='app' */ " + READ);

    assertThat(rig.overdrafts("q")).isOne();
    assertThat(outsider.isWaiting()).isTrue();
    reader.commit();
    get(migration);
    get(outside);
  }

  @Test
  void aWaitInsideATransactionIsBounded() throws Exception {
    start(LONG, SHORT);
    rig.holder("sluice.source=report");
    Client reader = rig.holder();

    assertThat(assertRefused(reader.start(REPORT), "QUEUE_TIMEOUT").getMessage())
        .contains("transactionQueueTimeout");
    reader.run(READ).commit();
  }

  @Test
  void freeCallsPassAFullQueue() throws Exception {
    start(LONG);
    rig.holder();
    Client client = rig.client();

    for (String sql :
        List.of("SELECT 1", "SET work_mem = '8MB'", "SHOW work_mem", "BEGIN", "COMMIT; SELECT 1")) {
      client.run(sql);
    }
    client.begin().perform(() -> client.connection.rollback(client.connection.setSavepoint()));
    client.perform(() -> client.connection.getMetaData().getTables(null, null, "%", null).next());
    assertThat(client.commit().call(() -> client.connection.isValid(5))).isTrue();

    assertThat(rig.shown("q", "admitted")).isOne();
  }

  @Test
  void sqlThatOnlyLooksFreeWaits() throws Exception {
    start(LONG);
    rig.holder();
    Client client = rig.client();

    for (String sql :
        List.of("SELECT 1; " + WRITE, "SELECT pg_sleep(0)", "DO $$ BEGIN END $$", "?! 'open")) {
      Future<?> wait = client.queue(sql);
      client.statement.cancel();
      assertRefused(wait, "QUERY_CANCELLED");
    }
  }

  private void awaitLockWait() throws Exception {
    await("a statement waits for a lock", () -> rig.number(LOCK_WAITS) > 0);
  }

  private void assertWaitsLikeAnyOther(Client client) throws Exception {
    Client holder = rig.holder();
    Future<?> wait = client.queue(READ);
    holder.commit();
    get(wait);
  }
}
