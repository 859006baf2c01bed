package io.sluice.conformance;

import static io.sluice.testing.QueueFixture.result;
import static io.sluice.testing.QueueFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.Scope;
import io.sluice.Sluice;
import io.sluice.testing.EntryPoint;
import io.sluice.testing.Vendor;
import io.sluice.testing.Vendor.Shop;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("setups")
@Timeout(120)
class ConformanceIT extends OneSlotFixture {
  private static final String RULES =
      """
      { "source": "impatient", "queueTimeout": -1, "queues": ["only"] },
      { "source": "brief", "maxRunTime": "100ms", "queues": ["only"] },
      { "source": "banned", "deny": "not from there" },
      { "statementType": "DELETE", "table": "item", "deny": "items stay" },
      """;

  @Parameter(0)
  EntryPoint entry;

  @Parameter(1)
  Vendor vendor;

  static Stream<Arguments> setups() {
    return Stream.of(EntryPoint.values())
        .flatMap(entry -> Stream.of(Vendor.values()).map(vendor -> Arguments.of(entry, vendor)));
  }

  @BeforeEach
  void connect() throws Exception {
    connect(entry, vendor, RULES);
  }

  @Test
  void queriesUpdatesAndBatchesWait() throws Exception {
    assertThat(queues.waitsThenRuns(() -> Shop.count(connection, "item"))).isEqualTo(3);
    assertSlotIsFreed();
    assertThat(queues.waitsThenRuns(() -> statement.executeUpdate("UPDATE item SET name = 'x'")))
        .isEqualTo(3);
    assertSlotIsFreed();
    try (PreparedStatement insert =
        preparing(() -> connection.prepareStatement("INSERT INTO item VALUES (?, '')"))) {
      for (int id = 4; id <= 5; id++) {
        insert.setInt(1, id);
        insert.addBatch();
      }
      assertThat(executing(insert::executeBatch)).hasSize(2);
    }
    assertThat(shop.count("item")).isEqualTo(5);
  }

  @Test
  void aResultKeepsTheSlotToItsLastRowAndATransactionToItsEnd() throws Exception {
    statement.setFetchSize(1);
    ResultSet rows = statement.executeQuery("SELECT id FROM item");
    while (rows.next()) {
      assertThat(queues.running()).isOne();
    }
    assertSlotIsFreed();

    connection.setAutoCommit(false);
    statement.executeUpdate("INSERT INTO item VALUES (4, 'drill')");
    assertThat(queues.running()).isOne();
    connection.rollback();
    assertSlotIsFreed();
    statement.executeUpdate("INSERT INTO item VALUES (5, 'edge')");
    connection.commit();
    assertSlotIsFreed();
    assertThat(shop.count("item")).isEqualTo(4);
  }

  @Test
  void aTransactionThatSqlBeginsKeepsTheSlotToo() throws Exception {
    statement.execute("BEGIN");
    statement.executeUpdate("INSERT INTO item VALUES (4, 'drill')");
    assertThat(queues.running()).isOne();
    statement.execute("COMMIT");
    assertSlotIsFreed();
  }

  @Test
  void aFailureFreesTheSlot() throws Exception {
    assertThatThrownBy(() -> statement.executeUpdate("INSERT INTO item VALUES (1, 'again')"))
        .isInstanceOf(SQLException.class);
    assertSlotIsFreed();
  }

  @Test
  void aRefusalExecutesNothingAndLeavesTheConnectionUsable() throws Exception {
    try (Connection holder = queues.hold();
        Scope scope = Sluice.scope().source("impatient").open()) {
      assertThatThrownBy(() -> statement.executeUpdate("INSERT INTO item VALUES (4, 'drill')"))
          .isInstanceOf(SQLTransientException.class)
          .hasMessageStartingWith("ADMISSION_DENIED");
    }
    assertThatThrownBy(() -> statement.executeUpdate("DELETE FROM item"))
        .hasMessageContainingAll("QUERY_REJECTED", "items stay");
    assertThat(Shop.count(connection, "item")).isEqualTo(3);
  }

  @Test
  void aCancelledWaiterExecutesNothing() throws Exception {
    try (Connection holder = queues.hold()) {
      Future<Integer> insert =
          start(() -> statement.executeUpdate("INSERT INTO item VALUES (4, '')"));
      queues.awaitWaiting(1);
      assertThat(statement.getWarnings().getMessage()).startsWith("WAITING");
      statement.cancel();
      assertThatThrownBy(() -> result(insert)).hasMessageStartingWith("QUERY_CANCELLED");
    }
    assertThat(statement.executeUpdate("UPDATE item SET name = ''")).isEqualTo(3);
  }

  @Test
  void aStatementThatRunsTooLongIsStoppedInTheDatabase() throws Exception {
    String endless =
        switch (vendor) {
          case H2 -> "SELECT sum(x * x % 7) FROM system_range(1, 100000000000)";
          case POSTGRESQL -> "SELECT pg_sleep(600)";
          case MARIADB -> "SELECT sum(seq * seq % 7) FROM seq_1_to_1000000000";
          case SQLITE ->
              "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n";
          case DUCKDB -> "SELECT sum(range % 7) FROM range(1000000000000)";
        };
    assertThatThrownBy(
            () -> statement.executeQuery("/* sluice.source='brief' */ " + endless).next())
        .hasMessageStartingWith("RUN_TIMEOUT");
    assertSlotIsFreed();
    assertThat(Shop.count(connection, "item")).isEqualTo(3);
  }

  @Test
  void metadataAndProbesAreFreeAndTellOfTheRealDatabase() throws Exception {
    try (Connection bare = shop.connect();
        Connection holder = queues.hold()) {
      DatabaseMetaData metadata = connection.getMetaData();
      assertThat(metadata.getURL()).isEqualTo(bare.getMetaData().getURL());
      assertThat(metadata.getDatabaseProductName())
          .isEqualTo(bare.getMetaData().getDatabaseProductName());
      try (ResultSet tables = metadata.getTables(connection.getCatalog(), null, "%", null)) {
        assertThat(tables.next()).isTrue();
      }
      assertThat(connection.isValid(5)).isTrue();
      assertThat(statement.execute("SELECT 1")).isTrue();
    }
  }

  @Test
  void rulesSeeTheUserAndTheApplicationName() throws Exception {
    try (ResultSet open = statement.executeQuery("SELECT id FROM item")) {
      assertThat(queues.show("QUERIES", "user").get(0)).isEqualToIgnoringCase(shop.user());
    }
    connection.setClientInfo("ApplicationName", "banned");
    assertThat(connection.getClientInfo("ApplicationName")).isEqualTo("banned");
    assertThatThrownBy(() -> Shop.count(connection, "item")).hasMessageContaining("not from there");
  }

  @Test
  void aThreadDoesNotWaitForItself() throws Exception {
    try (ResultSet open = statement.executeQuery("SELECT id FROM item");
        Connection second = newConnection()) {
      assertThat(Shop.count(second, "item")).isEqualTo(3);
    }
    assertThat(queues.overdrafts()).isOne();
  }
}
