package io.sluice.clients;

import static io.sluice.testing.QueueFixture.result;
import static io.sluice.testing.QueueFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.Scope;
import io.sluice.Sluice;
import io.sluice.SluiceDataSource;
import io.sluice.testing.QueueFixture;
import io.sluice.testing.Servers;
import io.sluice.testing.Vendor;
import io.sluice.testing.Vendor.Shop;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** What pools do to PostgreSQL's connections, and Sluice to theirs. */
@Timeout(120)
class PoolIT {
  @TempDir Path folder;
  private Shop shop;

  @BeforeEach
  void createDatabase() throws Exception {
    shop = Vendor.POSTGRESQL.newShop(folder);
  }

  @Test
  void waitersThatHoldPooledConnectionsAreWarnedOfOnce() throws Exception {
    try (LogLines log = new LogLines();
        QueueFixture queues = QueueFixture.ofOneSlot(folder);
        Connection unpooled = queues.connect(shop);
        HikariDataSource pool = shop.pool(queues.url(shop), 2)) {
      DataSource source = new SluiceDataSource(pool, queues.settings());
      queues.waitsThenRuns(() -> Shop.count(unpooled, "item"));
      queues.waitsThenRuns(() -> count(source));
      assertThat(log.containing("SluiceDataSource")).isEmpty();

      try (Connection first = pool.getConnection();
          Connection second = pool.getConnection()) {
        assertThat(queues.waitsThenRuns(() -> Shop.count(first, "item"))).isEqualTo(3);
        assertThat(queues.waitsThenRuns(() -> Shop.count(second, "item"))).isEqualTo(3);
      }
      assertThat(log.containing("SluiceDataSource"))
          .singleElement()
          .asString()
          .contains("HikariCP");
    }
  }

  @Test
  void noRefusalEvictsAConnection() throws Exception {
    String policy =
        """
        { "queues": { "only": { "maxConcurrent": 1 }, "roomless": { "maxConcurrent": 1, "maxQueued": 0 } },
          "rules": [
            { "source": "QUERY_REJECTED", "deny": "no" },
            { "source": "ADMISSION_DENIED", "queueTimeout": -1, "queues": ["only"] },
            { "source": "QUEUE_TIMEOUT", "queueTimeout": "10ms", "queues": ["only"] },
            { "source": "QUERY_CANCELLED", "queues": ["only"] },
            { "source": "QUERY_QUEUE_FULL", "queues": ["roomless"] },
            { "source": "RUN_TIMEOUT", "maxRunTime": "50ms", "queues": [] },
            { "queues": ["only", "roomless"] } ],
          "organization": { "idleTimeout": "1h" } }
        """;
    try (QueueFixture queues = new QueueFixture(folder, policy);
        HikariDataSource pool = shop.pool(queues.url(shop), 1);
        Connection holder = queues.hold()) {
      int backend = backend(pool);
      for (String reason :
          "QUERY_REJECTED ADMISSION_DENIED QUEUE_TIMEOUT QUERY_CANCELLED QUERY_QUEUE_FULL RUN_TIMEOUT"
              .split(" ", -1)) {
        try (Connection connection = pool.getConnection();
            Statement statement = connection.createStatement()) {
          String sql = "/* sluice.source='" + reason + "' */ SELECT pg_sleep(600) FROM item";
          Future<Boolean> refused = start(() -> statement.execute(sql));
          if (reason.equals("QUERY_CANCELLED")) {
            queues.awaitWaiting(1);
            statement.cancel();
          }
          assertThatThrownBy(() -> result(refused)).hasMessageStartingWith(reason);
        }
        assertThat(backend(pool)).as("after " + reason).isEqualTo(backend);
      }
    }
  }

  @Test
  void neitherAScopeNorARequestsSourceReachesTheNextBorrower() throws Exception {
    String policy = QueueFixture.oneSlot("{ \"source\": \"banned\", \"deny\": \"not you\" },");
    try (QueueFixture queues = new QueueFixture(folder, policy);
        HikariDataSource pool = shop.pool(queues.url(shop), 1)) {
      try (Scope scope = Sluice.scope().source("banned").open()) {
        assertThatThrownBy(() -> count(pool)).hasMessageContaining("not you");
      }
      assertThat(count(pool)).isEqualTo(3);

      try (Connection connection = pool.getConnection()) {
        connection.beginRequest();
        connection.setClientInfo("ApplicationName", "banned");
        assertThatThrownBy(() -> Shop.count(connection, "item")).hasMessageContaining("not you");
        connection.endRequest();
      }
      assertThat(count(pool)).isEqualTo(3);
    }
  }

  @Test
  void theDatabaseDoesNotSeeOneBorrowersNameOnTheNext() throws Exception {
    try (QueueFixture queues = QueueFixture.ofOneSlot(folder);
        HikariDataSource pool = shop.pool(shop.url() + "?ApplicationName=shop", 1)) {
      DataSource source = new SluiceDataSource(pool, queues.settings());
      try (Connection connection = source.getConnection()) {
        Shop.count(connection, "item");
        assertThat(queues.show("QUERIES", "source")).containsExactly("shop");
        connection.setClientInfo("ApplicationName", "export");
      }
      try (Connection connection = source.getConnection()) {
        assertThat(connection.unwrap(PGConnection.class).getParameterStatus("application_name"))
            .isEqualTo("shop");
      }
    }
  }

  @Test
  void settingsReachTheDatabaseInTheirOrderAndNotTheNextBorrower() throws Exception {
    String ask =
        "SELECT concat_ws(' ', current_schema, current_setting('transaction_isolation'),"
            + " current_setting('transaction_read_only'), current_setting('application_name'))";
    try (QueueFixture queues = QueueFixture.ofOneSlot(folder);
        HikariDataSource pool = shop.pool(shop.url() + "?ApplicationName=shop", 1);
        SluiceDataSource source = new SluiceDataSource(pool, queues.settings())) {
      pool.setSchema("public");
      try (Connection connection = source.getConnection()) {
        connection.setClientInfo("ApplicationName", "export");
        connection.setAutoCommit(false);
        connection.setSchema("pg_catalog");
        connection.commit();
        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        connection.setReadOnly(true);
        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();

        assertThat(text(connection, ask)).isEqualTo("pg_catalog serializable on export");
        connection.rollback();
        assertThat(text(connection, ask)).isEqualTo("pg_catalog serializable on export");
        connection.setAutoCommit(true);
      }
      try (Connection next = source.getConnection()) {
        assertThat(text(next, ask)).isEqualTo("public read committed off shop");
      }
    }
  }

  @Test
  void rulesSeeTheUserThatGetConnectionNames() throws Exception {
    Servers.postgres().createUser("visitor", "visitors-password");
    PGSimpleDataSource plain = new PGSimpleDataSource();
    plain.setUrl(shop.url());
    plain.setUser(shop.user());
    plain.setPassword(shop.password());
    try (QueueFixture queues = QueueFixture.ofOneSlot(folder)) {
      DataSource source = new SluiceDataSource(plain, queues.settings());
      try (Connection visitor = source.getConnection("visitor", "visitors-password")) {
        queues.waitsThenRuns(() -> Shop.count(visitor, "pg_class"));
        assertThat(queues.show("QUERIES", "user")).containsExactly("visitor");
      }
      assertThatThrownBy(() -> source.getConnection("visitor", "wrong"))
          .hasMessageContaining("password authentication failed");
      try (Connection own = source.getConnection()) {
        Shop.count(own, "item");
        assertThat(queues.show("QUERIES", "user")).containsExactly(shop.user());
      }
    }
  }

  private static int count(DataSource source) throws SQLException {
    try (Connection connection = source.getConnection()) {
      return Shop.count(connection, "item");
    }
  }

  private static String text(Connection connection, String sql) throws SQLException {
    try (ResultSet result = connection.createStatement().executeQuery(sql)) {
      result.next();
      return result.getString(1);
    }
  }

  private static int backend(DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      return connection.unwrap(PGConnection.class).getBackendPID();
    }
  }
}
