package io.sluice.internal.store;

import static io.sluice.testing.PostgresServer.PASSWORD;
import static io.sluice.testing.PostgresServer.USER;

import io.sluice.internal.runtime.PolicyStore;
import io.sluice.testing.PostgresServer;
import io.sluice.testing.Servers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** An empty database, and the settings with which this process uses it as the store of "shop". */
final class StoreFixture {
  static final String OPEN =
      "{\"queues\": {\"q\": {\"maxConcurrent\": 2}}, \"rules\": [{\"queues\": [\"q\"]}]}";
  static final String CLOSED = "{\"rules\": [{\"deny\": \"closed for the night\"}]}";

  private final PostgresServer server = Servers.postgres();
  private final Properties settings = new Properties();
  private String database;

  StoreFixture(String databasePrefix) throws SQLException {
    use(server.createDatabase(databasePrefix));
    settings.setProperty("sluice.name", "shop");
    settings.setProperty("sluice.storeUser", USER);
    settings.setProperty("sluice.storePassword", PASSWORD);
  }

  /** Makes another database of the same server the store. */
  void use(String newDatabase) {
    database = newDatabase;
    settings.setProperty("sluice.store", server.url(database));
  }

  PostgresServer server() {
    return server;
  }

  String database() {
    return database;
  }

  /** Returns the settings of later connections, which a test may change. */
  Properties settings() {
    return settings;
  }

  /** Runs SQL in the store's database. */
  void execute(String sql) throws SQLException {
    server.execute(database, sql);
  }

  PolicyStore policies(String user) throws StoreException {
    return PolicyStore.open(server.url(database), user, PASSWORD, "shop");
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sluice:h2:mem:;USER=ann", settings);
  }

  /** Runs a statement on a new connection, and returns "ran" or the message of its failure. */
  String run() {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT count(*) FROM SYSTEM_RANGE(1, 3)");
      return "ran";
    } catch (SQLException e) {
      return e.getMessage();
    }
  }
}
