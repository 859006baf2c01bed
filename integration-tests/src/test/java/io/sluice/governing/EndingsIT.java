package io.sluice.governing;

import static io.sluice.governing.Outcomes.assertRefused;
import static io.sluice.governing.Outcomes.await;
import static io.sluice.governing.Outcomes.failure;
import static io.sluice.governing.Outcomes.get;
import static io.sluice.governing.Rig.READ;
import static io.sluice.governing.Rig.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each way to end a statement, result, transaction, wait or connection gives everything back. */
@ParameterizedClass
@EnumSource(Database.class)
class EndingsIT {
  private final Database database;
  private Rig rig;
  private Client client;

  EndingsIT(Database database) {
    this.database = database;
  }

  @BeforeEach
  void connect() throws SQLException {
    rig = Rig.withOneSlot(database);
    client = rig.client();
  }

  @AfterEach
  void nothingIsLeftWhileTheConnectionsAreStillOpen() throws Exception {
    try (Rig used = rig) {
      if (used != null) {
        used.assertNoSlotOrPlaceIsTaken();
      }
    }
  }

  @Test
  void aStatementFails() throws Exception {
    for (String sql : List.of("SELEC", "SELECT 1 / (id - id) FROM account", "SELECT 'open")) {
      assertThat(failure(client.start(sql)).getClass().getName()).startsWith("org.");
    }
    failure(client.attempt(() -> client.statement.executeQuery(WRITE)));
    failure(client.attempt(() -> client.statement.executeUpdate(READ)));
  }

  @Test
  void aResultIsClosedOrReadToItsEnd() throws Exception {
    ResultSet closed = client.open(READ);
    assertFreesTheSlot(closed::close);

    ResultSet read = client.open(READ + " WHERE id = 1");
    assertThat(client.call(read::next)).isTrue();
    assertFreesTheSlot(() -> assertThat(read.next()).isFalse());
  }

  @Test
  void aResultsStatementIsClosedRunAgainOrMovedOn() throws Exception {
    Statement again = client.open(READ).getStatement();
    assertFreesTheSlot(() -> again.executeUpdate(WRITE));

    client.call(() -> again.execute(READ));
    assertFreesTheSlot(again::getMoreResults);

    client.call(() -> again.execute(READ));
    assertFreesTheSlot(again::close);
  }

  @Test
  void theLastOfSeveralOpenResultsIsClosed() throws Exception {
    ResultSet first = client.open(READ);
    ResultSet second = client.open(READ);
    client.perform(second::close).perform(second::close);

    assertFreesTheSlot(first::close);
  }

  @Test
  void aTransactionEndsThroughJdbc() throws Exception {
    client.begin().run(WRITE);
    assertFreesTheSlot(client.connection::commit);

    client.run(WRITE).perform(() -> client.connection.rollback(client.connection.setSavepoint()));
    assertFreesTheSlot(client.connection::rollback);

    client.run(WRITE);
    failure(client.start("SELEC"));
    assertFreesTheSlot(client.connection::rollback);

    client.run(WRITE);
    assertFreesTheSlot(() -> client.connection.setAutoCommit(true));
    assertThat(rig.notes()).isEqualTo(2);
  }

  @Test
  void aTransactionEndsThroughSql() throws Exception {
    for (String end : List.of("COMMIT", "ROLLBACK", WRITE + "; COMMIT")) {
      client.run("BEGIN").run(WRITE).run("SAVEPOINT s").run("ROLLBACK TO SAVEPOINT s");
      assertFreesTheSlot(() -> client.statement.execute(end));
    }
    client.begin().run(WRITE);
    assertFreesTheSlot(() -> client.statement.execute("COMMIT"));
  }

  @Test
  void aConnectionIsClosedOrAborted() throws Exception {
    client.begin().run(WRITE).open(READ);
    assertFreesTheSlot(client.connection::close);

    Client aborted = rig.holder();
    assertFreesTheSlot(() -> aborted.connection.abort(Runnable::run));
  }

  /** H2's abort does nothing, and pgjdbc's nothing until its task has run. */
  @Test
  void aConnectionThatOutlivesItsAbortIsStillGoverned() throws Exception {
    client.begin().run(READ);
    assertFreesTheSlot(() -> client.connection.abort(neverRun -> {}));

    assertRefused(client.start("/* sluice.source='banned' */" + WRITE), "QUERY_REJECTED");
  }

  @Test
  void aConnectionIsForgotten() throws Exception {
    var forgotten = new AtomicReference<Connection>(rig.connect());
    client.perform(() -> forgotten.get().createStatement().executeQuery(READ));
    Future<?> waiter = rig.client().queue(READ);

    forgotten.set(null);
    await(
        "the connection is collected",
        () -> {
          System.gc();
          Thread.sleep(100);
          return waiter.isDone();
        });

    get(waiter);
  }

  @Test
  void aWaitIsCancelledClosedAbortedOrInterrupted() throws Exception {
    Client holder = rig.holder();
    List<Ending> endings =
        List.of(
            waiter -> waiter.statement.cancel(),
            waiter -> waiter.statement.close(),
            waiter -> waiter.connection.close(),
            waiter -> waiter.connection.abort(Runnable::run),
            Client::interrupt);
    for (Ending ending : endings) {
      Client waiter = rig.client();
      Future<?> wait = waiter.queue(WRITE);
      ending.apply(waiter);
      assertRefused(wait, "QUERY_CANCELLED");
      assertThat(rig.running("front")).isOne();
    }
    holder.commit();

    assertThat(rig.notes()).isZero();
  }

  @Test
  void anInterruptedThreadDoesNotWaitAndStaysInterrupted() throws Exception {
    Client holder = rig.holder();
    var stillInterrupted = new ArrayList<Boolean>();

    assertRefused(
        client.attempt(
            () -> {
              Thread.currentThread().interrupt();
              try {
                client.statement.execute(WRITE);
              } finally {
                stillInterrupted.add(Thread.interrupted());
              }
            }),
        "QUERY_CANCELLED");

    assertThat(stillInterrupted).containsExactly(true);
    holder.commit();
  }

  @Test
  void theQueryTimeoutPassesDuringTheWait() throws Exception {
    Client holder = rig.holder();
    client.statement.setQueryTimeout(1);

    assertRefused(client.start(WRITE), "QUEUE_TIMEOUT");

    holder.commit();
    assertThat(rig.notes()).isZero();
  }

  @Test
  void theQueryTimeoutCountsTheWaitTowardsTheRun() throws Exception {
    Client holder = rig.holder();
    client.statement.setQueryTimeout(2);
    Future<?> statement = client.queue(database.endless);
    Thread.sleep(700);
    holder.commit();

    assertThat(assertRefused(statement, "RUN_TIMEOUT").getMessage()).contains("query timeout");
    client.run(READ);
  }

  @Test
  void aRunningStatementIsCancelled() throws Exception {
    Future<?> statement = client.start(database.endless);
    rig.awaitEndless();

    client.statement.cancel();

    assertThat(failure(statement).getSQLState()).isEqualTo("57014");
    client.run(READ);
  }

  /** Drivers ignore a cancel that comes before they execute, which Sluice must make up for. */
  @Test
  void aCancelRightAfterTheAdmissionIsNotLost() throws Exception {
    Connection holder = rig.client().begin().connection;
    for (int i = 0; i < 20; i++) {
      holder.createStatement().executeQuery(READ).close();
      Future<?> statement = client.queue(database.endless);

      holder.commit();
      client.statement.cancel();

      assertThat(failure(statement).getSQLState()).isIn("HY008", "57014");
    }
  }

  @Test
  void aStatementRunsPastMaxRunTime() throws Exception {
    Client bounded = rig.client("sluice.source=bounded");

    assertRefused(bounded.start(database.endless), "RUN_TIMEOUT");

    assertThat(rig.number(database.countEndless)).isZero();
    assertThat(bounded.connection.isValid(5)).isTrue();
  }

  @Test
  void theTimeThatTheCallerTakesOverAResultIsNoRunTime() throws Exception {
    Client bounded = rig.client("sluice.source=bounded");
    ResultSet rows = bounded.statement.executeQuery("SELECT * FROM account a, account b");
    assertThat(rows.next()).isTrue();

    // This statement began later, so the result has been open for longer than the rule allows.
    assertRefused(
        bounded.attempt(() -> bounded.connection.createStatement().execute(database.endless)),
        "RUN_TIMEOUT");

    assertThat(rows.next()).isTrue();
    rows.close();
  }

  @Test
  void aClosedStatementOrConnectionFailsWithoutWaiting() throws Exception {
    Client holder = rig.holder();
    Client closed = rig.client();
    closed.connection.close();
    Statement completed = client.connection.createStatement();
    completed.closeOnCompletion();
    completed.executeQuery("SELECT 1").close();
    client.statement.close();

    failure(client.start(READ));
    failure(client.attempt(() -> completed.execute(READ)));
    failure(closed.start(READ));

    holder.commit();
  }

  private interface Ending {
    void apply(Client waiter) throws Exception;
  }

  /** Somebody waits for the one slot until the client does this. */
  private void assertFreesTheSlot(Client.Action ending) throws Exception {
    Future<?> waiter = rig.client().queue(READ);
    client.perform(ending);
    get(waiter);
  }
}
