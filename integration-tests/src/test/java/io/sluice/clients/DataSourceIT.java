package io.sluice.clients;

import static io.sluice.testing.QueueFixture.await;
import static io.sluice.testing.QueueFixture.result;
import static io.sluice.testing.QueueFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.Scope;
import io.sluice.Sluice;
import io.sluice.SluiceDataSource;
import io.sluice.testing.QueueFixture;
import io.sluice.testing.Vendor;
import io.sluice.testing.Vendor.Shop;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** {@link SluiceDataSource} in front of HikariCP, whose own URL may go through Sluice too. */
@ParameterizedClass(name = "the pool's URL has the prefix: {0}")
@ValueSource(booleans = {false, true})
@Timeout(120)
class DataSourceIT {
  private static final String BY_SQL = "{ \"statementType\": \"SELECT\", \"queues\": [\"only\"] },";

  @Parameter boolean prefixed;
  @TempDir Path folder;
  private Shop shop;
  private QueueFixture queues;
  private HikariDataSource pool;
  private DataSource source;

  private void open(String policy, int poolSize) throws Exception {
    shop = Vendor.H2.newShop(folder);
    queues = new QueueFixture(folder, policy);
    pool = shop.pool(prefixed ? queues.url(shop) : shop.url(), poolSize);
    source = new SluiceDataSource(pool, prefixed ? new Properties() : queues.settings());
  }

  @AfterEach
  void close() throws SQLException {
    try (HikariDataSource closed = pool) {
      queues.close();
    }
  }

  @Test
  void oneTenantsBacklogLeavesThePoolToTheOthers() throws Exception {
    open(
        """
        { "queues": { "tenant": { "maxConcurrent": 2, "partitioned": true } },
          "rules": [ { "queueTimeout": "1h", "queues": ["tenant"] } ],
          "organization": { "idleTimeout": "1h" } }
        """,
        10);
    List<Future<Integer>> backlog = new ArrayList<>();
    try (Scope scope = Sluice.scope().partition("noisy").open();
        Connection first = source.getConnection();
        Connection second = source.getConnection()) {
      Shop.count(first, "item");
      Shop.count(second, "item");
      for (int i = 0; i < 200; i++) {
        backlog.add(start(() -> countAs("noisy")));
      }
      queues.awaitWaiting(200);

      assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isEqualTo(2);
      assertThat(result(start(() -> countAs("quiet")))).isEqualTo(3);
      assertThat(queues.waiting()).isEqualTo(200);
    }
    for (Future<Integer> count : backlog) {
      assertThat(result(count)).isEqualTo(3);
    }
  }

  @Test
  void aConnectionKeepsOneSlotUntilItIsClosed() throws Exception {
    open(QueueFixture.oneSlot(""), 2);
    pool.setAutoCommit(false);
    Connection connection = source.getConnection();
    queues.waitsThenRuns(
        () -> connection.createStatement().execute("DELETE FROM item WHERE id = 1"));
    assertThat(queues.running()).isOne();
    connection.commit();
    assertThat(queues.running()).isOne();
    connection.createStatement().executeUpdate("DELETE FROM item");
    connection.close();

    assertThat(queues.running()).isZero();
    assertThat(queues.overdrafts()).isZero();
    assertThat(shop.count("item")).isEqualTo(2);
  }

  @Test
  void springBeginsATransactionAtOnceAndReportsARefusalAtItsFirstSql() throws Exception {
    open(QueueFixture.oneSlot("{ \"queueTimeout\": -1, \"queues\": [\"only\"] },"), 1);
    TransactionTemplate transaction = new TransactionTemplate(new JdbcTransactionManager(source));
    transaction.setIsolationLevel(Connection.TRANSACTION_SERIALIZABLE);
    JdbcTemplate jdbc = new JdbcTemplate(source);
    Runnable delete = () -> transaction.execute(status -> jdbc.update("DELETE FROM item"));
    try (Connection holder = queues.hold()) {
      transaction.executeWithoutResult(status -> {});
      assertThatThrownBy(delete::run)
          .isInstanceOf(DataAccessResourceFailureException.class)
          .hasMessageContaining("ADMISSION_DENIED");
    }
    delete.run();
    assertThat(shop.count("item")).isZero();
  }

  @Test
  void closingTwiceLeavesTheNextBorrowerAlone() throws Exception {
    open(QueueFixture.oneSlot(""), 1);
    Connection first = source.getConnection();
    Shop.count(first, "item");
    first.close();
    try (Connection second = source.getConnection()) {
      Shop.count(second, "item");
      first.close();
      assertThatThrownBy(first::createStatement).isInstanceOf(SQLException.class);
      assertThat(Shop.count(second, "item")).isEqualTo(3);
      assertThat(queues.running()).isOne();
      assertThat(queues.overdrafts()).isZero();
    }
  }

  @Test
  void aSecondConnectionOfOneThreadOverdrawsAndAFailedBorrowGivesItsSlotBack() throws Exception {
    open(QueueFixture.oneSlot(""), 2);
    pool.setConnectionTimeout(2000);
    try (Connection first = source.getConnection();
        Connection second = source.getConnection();
        Connection third = source.getConnection()) {
      first.prepareStatement("DELETE FROM item");
      second.prepareStatement("DELETE FROM item");
      assertThat(second.getWarnings().getMessage()).startsWith("OVERDRAFT");
      assertThatThrownBy(() -> Shop.count(third, "item"))
          .isInstanceOf(SQLTransientConnectionException.class);
      assertThat(queues.running()).isEqualTo(2);
    }
  }

  @Test
  void anIdleConnectionLosesItsSlotButItsTransactionGoesOn() throws Exception {
    open(QueueFixture.oneSlot("").replace("1h", "50ms"), 2);
    pool.setAutoCommit(false);
    try (Connection idle = source.getConnection()) {
      idle.createStatement().executeUpdate("DELETE FROM item WHERE id = 1");
      assertThat(result(start(() -> countAs("other")))).isEqualTo(3);
      idle.createStatement().executeUpdate("DELETE FROM item WHERE id = 2");
      idle.commit();
    }
    assertThat(shop.count("item")).isOne();
  }

  @Test
  void aRefusedCallerNeverReachesThePool() throws Exception {
    open(
        QueueFixture.oneSlot(
            "{ \"partition\": \"a\", \"queueTimeout\": \"20ms\", \"queues\": [\"only\"] },"),
        1);
    try (Connection holder = queues.hold()) {
      assertThatThrownBy(() -> countAs("a")).hasMessageStartingWith("QUEUE_TIMEOUT");
      assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
    }
  }

  @Test
  void denyRulesSeeEachStatementAndNoSourceReachesTheNextBorrower() throws Exception {
    open(
        QueueFixture.oneSlot(
            """
            { "statementType": "DDL", "deny": "no DDL" }, { "source": "banned", "deny": "not you" },
            """),
        1);
    try (Connection connection = source.getConnection()) {
      assertThatThrownBy(() -> connection.createStatement().execute("DROP TABLE item"))
          .hasMessageContaining("no DDL");
      connection.setClientInfo("ApplicationName", "banned");
      connection.beginRequest();
      assertThatThrownBy(() -> Shop.count(connection, "item")).hasMessageContaining("not you");
    }
    try (Scope scope = Sluice.scope().source("banned").open()) {
      assertThatThrownBy(() -> countAs("a")).hasMessageContaining("not you");
    }
    for (DataSource next : List.of(source, pool)) {
      try (Connection connection = next.getConnection()) {
        assertThat(connection.getClientInfo("ApplicationName")).isNull();
        assertThat(Shop.count(connection, "item")).isEqualTo(3);
      }
    }
  }

  @Test
  void thePoolsOwnUrlGovernsAgainOnceTheConnectionIsBack() throws Exception {
    open(QueueFixture.oneSlot(""), 1);
    countAs("a");
    try (Connection direct = pool.getConnection()) {
      direct.createStatement().executeQuery("SELECT id FROM item");
      assertThat(queues.running()).isEqualTo(prefixed ? 1 : 0);
    }
  }

  @Test
  void whatCannotWorkIsRefusedAtTheStart() throws Exception {
    open(QueueFixture.oneSlot(""), 1);
    Properties misspelt = new Properties();
    misspelt.setProperty("sluice.confg", "x");
    assertThatThrownBy(new SluiceDataSource(pool, misspelt)::getConnection)
        .hasMessageContaining("Did you mean \"sluice.config\"");

    Properties plain = new Properties();
    plain.setProperty("sluice.config", QueueFixture.oneSlot(""));
    DataSource doubled = new SluiceDataSource(new SluiceDataSource(pool, plain), plain);
    assertThatThrownBy(doubled::getConnection).hasMessageContaining("in front of another");
    assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
  }

  @Test
  void aRuleOnSqlHoldsItsWaitersOutsideThePool() throws Exception {
    open(QueueFixture.oneSlot(BY_SQL + "{ \"queues\": [] },"), 1);
    assertWaitersBySqlLeaveThePoolFree();
  }

  @Test
  void soDoesOneThatAReloadBrings() throws Exception {
    open(QueueFixture.oneSlot("{ \"queues\": [] },"), 2);
    try (Connection early = source.getConnection()) {
      Shop.count(early, "item");
      queues.rewrite(
          QueueFixture.oneSlot(
              BY_SQL + "{ \"source\": \"probe\", \"deny\": \"reloaded\" }, { \"queues\": [] },"));
      String probe = "/* sluice.source='probe' */ DELETE FROM item WHERE id < 0";
      await(
          "the reload", () -> catchThrowable(() -> early.createStatement().execute(probe)) != null);

      assertThat(queues.waitsThenRuns(() -> Shop.count(early, "item"))).isEqualTo(3);
    }
    assertWaitersBySqlLeaveThePoolFree();
  }

  private void assertWaitersBySqlLeaveThePoolFree() throws Exception {
    List<Future<Integer>> reads;
    try (Connection holder = queues.hold();
        Connection writer = source.getConnection()) {
      reads = Stream.generate(() -> start(() -> countAs("a"))).limit(5).toList();
      queues.awaitWaiting(5);
      assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
      assertThat(writer.createStatement().executeUpdate("DELETE FROM item WHERE id = 1")).isOne();
    }
    for (Future<Integer> read : reads) {
      assertThat(result(read)).isEqualTo(2);
    }
  }

  @Test
  void itsOwnSettingsJoinThoseOfThePoolsUrl() throws Exception {
    open(QueueFixture.oneSlot("{ \"deny\": \"by the policy\" },"), 1);
    Properties own = prefixed ? new Properties() : queues.settings();
    own.setProperty("sluice.name", folder.toString());
    try (Connection connection = new SluiceDataSource(pool, own).getConnection()) {
      assertThatThrownBy(() -> Shop.count(connection, "item"))
          .hasMessageContaining("by the policy");
    }

    own.remove("sluice.name");
    own.setProperty("sluice.store", "jdbc:postgresql:unused");
    assertThatThrownBy(new SluiceDataSource(pool, own)::getConnection)
        .hasMessageContaining("sluice.store needs a sluice.name");
  }

  private int countAs(String tenant) throws SQLException {
    try (Scope scope = Sluice.scope().partition(tenant).open();
        Connection connection = source.getConnection()) {
      return Shop.count(connection, "item");
    }
  }
}
