package io.sluice.governing;

import static io.sluice.governing.Outcomes.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Texts and batches of several statements under a limit of 1, against PostgreSQL's real locks. */
class SeveralStatementsIT {
  private static final String UPDATE = "UPDATE account SET balance = balance + 1 WHERE id = 1";
  private static final String UNLOCKED_ROWS =
      "SELECT count(*) FROM (SELECT id FROM account WHERE id = 1 FOR UPDATE SKIP LOCKED) unlocked";

  @AutoClose private Rig rig;

  @BeforeEach
  void start() throws SQLException {
    rig = Rig.withOneSlot(Database.POSTGRESQL);
  }

  @ParameterizedTest
  @CsvSource({
    "false, COMMIT; UPDATE",
    "false, ROLLBACK; UPDATE",
    "false, UPDATE; COMMIT; UPDATE",
    "false, COMMIT; BEGIN; UPDATE",
    "true, COMMIT; BEGIN; UPDATE",
    "true, BEGIN; UPDATE; COMMIT; BEGIN; UPDATE",
    "true, UPDATE; BEGIN"
  })
  void theSlotIsKeptWhileATransactionMayBeOpen(boolean autoCommit, String text) throws Exception {
    for (boolean asBatch : new boolean[] {false, true}) {
      Client owner = execute(autoCommit, text, asBatch);

      assertKeepsItsSlot(owner);
    }
  }

  @ParameterizedTest
  @CsvSource({"COMMIT; BEGIN; UPDATE", "UPDATE; BEGIN"})
  void theRowIsReallyLocked(String text) throws Exception {
    execute(true, text, false);

    assertThat(rig.number(UNLOCKED_ROWS)).isZero();
  }

  @ParameterizedTest
  @CsvSource({"true, BEGIN; UPDATE; COMMIT; UPDATE", "false, COMMIT; UPDATE; COMMIT"})
  void theSlotIsFreedWhenNothingIsLeftOpen(boolean autoCommit, String text) throws Exception {
    for (boolean asBatch : new boolean[] {false, true}) {
      execute(autoCommit, text, asBatch);

      assertThat(rig.running("q")).isZero();
      assertThat(rig.number(UNLOCKED_ROWS)).isOne();
    }
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void theSlotIsKeptWhenATextFailsBeforeItsCommit(boolean autoCommit) throws Exception {
    Client owner = client(autoCommit);

    // The savepoint keeps the row locked after the error.
    assertThatThrownBy(() -> owner.run("BEGIN; " + UPDATE + "; SAVEPOINT s; SELECT 1/0; COMMIT"))
        .hasMessageContaining("division by zero");

    assertThat(rig.number(UNLOCKED_ROWS)).isZero();
    assertKeepsItsSlot(owner.run("ROLLBACK TO SAVEPOINT s"));
  }

  /**
   * If the rival got the slot, it would block on the row, and the owner would wait for the slot.
   */
  private void assertKeepsItsSlot(Client owner) throws Exception {
    assertThat(rig.running("q")).isOne();
    Future<?> rival = rig.client().queue(UPDATE);

    owner.run(UPDATE).run("COMMIT");

    get(rival);
    assertThat(rig.overdrafts("q")).isZero();
    assertThat(rig.running("q")).isZero();
  }

  private Client execute(boolean autoCommit, String text, boolean asBatch) throws Exception {
    Client client = client(autoCommit);
    String sql = text.replace("UPDATE", UPDATE);
    if (!asBatch) {
      return client.run(sql);
    }
    for (String statement : sql.split(";", -1)) {
      client.statement.addBatch(statement);
    }
    return client.perform(client.statement::executeBatch);
  }

  private Client client(boolean autoCommit) throws Exception {
    return autoCommit ? rig.client() : rig.client().begin();
  }
}
