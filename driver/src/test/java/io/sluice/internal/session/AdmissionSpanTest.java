package io.sluice.internal.session;

import static io.sluice.internal.queue.Fixtures.oneQueue;
import static io.sluice.internal.session.Client.READ;
import static io.sluice.internal.session.Client.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.session.Client.Run;
import io.sluice.internal.session.Session.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How long an admission lasts, and what runs under it. */
class AdmissionSpanTest {
  private static final String BY_USER =
      "{'queues': {'u.${USER}': {'maxConcurrent': 1}}, 'rules': [{'queues': ['u.${USER}']}]}";

  @Test
  void itEndsWithTheLastOpenResult() {
    try (World world = World.withLimit(1)) {
      Client client = world.client("ann");
      Run first = client.query();
      Run second = client.query();
      client.start(WRITE).end(Outcome.FAILED);
      first.close();
      first.close();
      assertThat(world.running()).isEqualTo(1);
      second.close();
      assertThat(world.running()).isZero();
      assertThat(world.queue("q").total(Counter.ADMITTED)).isEqualTo(1);
    }
  }

  @Test
  void aResultOfAStatementClosedMeanwhileIsNotOpen() {
    try (World world = World.withLimit(1)) {
      Run run = world.client("ann").start(READ);
      run.close();
      assertThat(world.running()).isEqualTo(1);
      run.end(Outcome.RESULT);
      assertThat(world.running()).isZero();
    }
  }

  @Test
  void aFurtherResultTakesTheSlotAgain() throws Refusal {
    try (World world = World.withLimit(1)) {
      Run run = world.client("ann").start("CALL p()").end(Outcome.DONE);
      run.session().reopen(run);
      assertThat(world.running()).isEqualTo(1);
      run.close();
      assertThat(world.running()).isZero();
    }
  }

  /** Steps are split by |, and one that starts with ! fails. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      textBlock =
          """
          BEGIN > 0
          BEGIN | DELETE FROM t > 1
          !BEGIN | DELETE FROM t > 0
          BEGIN | !DELETE FROM t > 1
          BEGIN | DELETE FROM t | COMMIT | DELETE FROM t > 0
          BEGIN | DELETE FROM t | !COMMIT > 0
          BEGIN | DELETE FROM t | ROLLBACK TO SAVEPOINT s > 1
          BEGIN | DELETE FROM t | COMMIT AND CHAIN > 0
          BEGIN | DELETE FROM t | COMMIT AND CHAIN | DELETE FROM t > 1
          BEGIN; DELETE FROM t > 1
          !BEGIN; DELETE FROM t > 1
          BEGIN; DELETE FROM t; COMMIT > 0
          BEGIN | !DELETE FROM t; COMMIT > 1
          SET autocommit = 0 | DELETE FROM t | COMMIT | DELETE FROM t > 1
          !SET autocommit = 0 | DELETE FROM t > 0
          SET autocommit = 0 | DELETE FROM t | SET autocommit = 1 > 0
          SET autocommit = 0 | DELETE FROM t | !SET autocommit = 1 > 1
          SET autocommit = 0 | SELECT 1 | SET x = 1 > 0
          """)
  void itSpansATransactionThatSqlControls(String steps, int running) {
    try (World world = World.withLimit(1)) {
      Client client = world.client("ann");
      for (String step : steps.split(" \\| ", -1)) {
        client
            .start(step.replace("!", ""))
            .end(step.startsWith("!") ? Outcome.FAILED : Outcome.DONE);
      }
      assertThat(world.running()).isEqualTo(running);
    }
  }

  @Test
  void turningAutoCommitOnEndsIt() {
    try (World world = World.withLimit(1)) {
      Client client = world.client("ann").manualCommit().execute(WRITE);
      client.session.setAutoCommit(false);
      assertThat(world.running()).isEqualTo(1);
      client.session.setAutoCommit(true);
      assertThat(world.running()).isZero();
      client.execute("BEGIN").execute(WRITE).session.transactionEnded();
      assertThat(world.running()).isZero();
    }
  }

  @Test
  void freeCallsPassAFullQueue() {
    try (World world = World.withLimit(1)) {
      world.client("hog").start(READ);
      world.client("ann").execute("SELECT 1").execute("SET x = 1").execute("COMMIT");
      assertThat(world.overdrafts()).isZero();
    }
  }

  @Test
  void aReaderTradesItsAdmissionInAfterTheIdleTimeout() {
    try (World world = World.withLimit(1)) {
      Client editor = world.client("ann").manualCommit().execute(READ);
      Run other = world.client("bob").await(READ);
      world.passSeconds(9);
      editor.execute(READ);
      world.passSeconds(1);
      Run traded = editor.await(READ);
      other.end(Outcome.DONE);
      assertThat(traded.isExecuting()).isTrue();
    }
  }

  @Test
  void aReaderTradesWhereItsChainDiffers() {
    try (World world = new World(BY_USER)) {
      world.client("bob").start(READ);
      Client client = world.client("ann").manualCommit().execute(READ);
      client.who = "bob";
      client.await(READ);
      world.client("ann").start(READ);
    }
  }

  @Test
  void aWriterNeverTrades() {
    try (World world = World.withLimit(1)) {
      Client writer = world.client("ann").manualCommit().execute(WRITE);
      Run other = world.client("bob").await(READ);
      for (int i = 0; i < 5; i++) {
        world.passSeconds(9);
        writer.execute(READ);
      }
      assertThat(other.isWaiting()).isTrue();
      writer.execute("COMMIT");
      assertThat(other.isExecuting()).isTrue();
      assertThat(world.overdrafts()).isZero();
    }
  }

  @Test
  void aWriterOverdrawsAnotherChainAndThatIsMadeUpFor() {
    try (World world = new World(BY_USER)) {
      Run holder = world.client("bob").start(READ);
      Run waiter = world.client("bob").await(READ);
      Client writer = world.client("ann").manualCommit().execute(WRITE);
      writer.who = "bob";
      writer.execute(READ).execute(READ);
      assertThat(world.queue("u.bob").running()).isEqualTo(2);
      assertThat(world.queue("u.bob").total(Counter.OVERDRAFTS)).isEqualTo(1);
      holder.end(Outcome.DONE);
      assertThat(waiter.isWaiting()).isTrue();
      writer.execute("ROLLBACK");
      assertThat(waiter.isExecuting()).isTrue();
    }
  }

  @Test
  void aWriterThatVisitsManyQueuesKeepsABoundedNumber() {
    try (World world = new World(BY_USER)) {
      Client writer = world.client("first").manualCommit().execute(WRITE);
      for (int i = 0; i < 100; i++) {
        writer.who = "u" + i;
        writer.execute(WRITE);
      }
      assertThat(writer.session.admission().slots()).hasSize(17);
      assertThat(world.queue("u.first").running()).isEqualTo(1);
    }
  }

  @Test
  void aSessionLockPinsUntilItIsDropped() {
    try (World world = World.withLimit(1)) {
      world.client("hog").start(READ);
      Client client = world.client("ann");
      client.execute("SELECT pg_advisory_lock(1)").execute("SELECT pg_advisory_lock(2)");
      client.execute("SELECT pg_advisory_unlock(1)").execute(READ);
      assertThat(world.overdrafts()).isEqualTo(1);
      client.execute("SELECT pg_advisory_unlock_all()").execute("SELECT pg_advisory_unlock(1)");
      client.execute("SELECT pg_try_advisory_lock(1)").session.lockNotTaken();
      client.start("SELECT pg_advisory_lock(1)").end(Outcome.FAILED);
      client.await(READ);
    }
  }

  @Test
  void oneStatementMayDropSeveralSessionLocks() {
    try (World world = World.withLimit(1)) {
      world.client("hog").start(READ);
      Client client = world.client("ann");
      client.execute("SELECT pg_advisory_lock(1)").execute("SELECT pg_advisory_lock(2)");
      client.execute("SELECT pg_advisory_unlock(1), pg_advisory_unlock(2)").await(READ);
    }
  }

  @Test
  void denyRulesApplyToAWriterToo() {
    try (World world =
        new World("{'rules': [{'statementType': 'DDL', 'deny': 'No DDL'}, {'queues': []}]}")) {
      Client writer = world.client("ann").manualCommit().execute(WRITE);
      assertThat((Throwable) writer.submit("DROP TABLE t").refusal())
          .hasMessageStartingWith("QUERY_REJECTED: ")
          .hasMessageContaining("No DDL");
      assertThat(world.sessions.rejected()).isEqualTo(1);
    }
  }

  @Test
  void aTransactionCountsOnceAgainstARate() {
    try (World world =
        new World(oneQueue("'maxConcurrent': 1, 'rate': {'limit': 1, 'period': '1h'}"))) {
      Client client = world.client("ann").manualCommit().execute(READ);
      world.passSeconds(11);
      client.execute(READ).execute("COMMIT").await(READ);
    }
  }

  @Test
  void aSecondThreadOnAConnectionSharesItsAdmission() {
    try (World world = World.withLimit(1)) {
      Run hog = world.client("hog").start(READ);
      Client client = world.client("ann");
      Run first = client.await(READ);
      Run second = client.secondThread().await(READ);
      Run third = client.secondThread().await(READ);
      client.session.cancel(first);
      client.session.cancel(third);
      Worker.until(() -> world.queue("q").waiting() == 1);
      Run fourth = client.secondThread().await(READ);
      hog.end(Outcome.DONE);
      Worker.until(fourth::isExecuting);
      assertThat(world.sessions.views().describe()).hasSize(2);
      second.end(Outcome.DONE);
      assertThat(world.running()).isEqualTo(1);
      fourth.end(Outcome.DONE);
      assertThat(world.running()).isZero();
      assertThat(third.refusal().reason()).isEqualTo(Reason.QUERY_CANCELLED);
    }
  }
}
