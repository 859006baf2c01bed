package io.sluice.cli.demo;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.sluice.cli.live.ConnectionTarget;
import io.sluice.cli.live.Target;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A table of orders in an embedded H2 database, and the queries that its users run. */
final class ShopDatabase implements AutoCloseable {
  static final int ORDERS = 200_000;
  static final String ADMIN = "dba";

  private static final int CUSTOMERS = 100;
  private static final String DATABASE = "h2:mem:shop";

  /** The demo's queries. Each has one parameter, which gets a random number. */
  enum Query {
    /** Reads one customer's orders, through an index. */
    HISTORY("SELECT product, SUM(amount) FROM orders WHERE customer = ? GROUP BY product"),
    /** Reads every order. */
    REPORT(
        "SELECT product, SUM(amount), AVG(amount) FROM orders WHERE amount > ? GROUP BY product"),
    /** Reads every order, and keeps a group for each pair. */
    EXPORT(
        "SELECT customer, product, SUM(amount) FROM orders WHERE amount > ? GROUP BY customer, product");

    private final String sql;

    Query(String sql) {
      this.sql = sql;
    }

    /** Runs on the connection, and closes it. */
    void run(Connection connection) throws SQLException {
      try (connection;
          PreparedStatement statement = connection.prepareStatement(sql)) {
        statement.setInt(1, ThreadLocalRandom.current().nextInt(CUSTOMERS));
        try (ResultSet rows = statement.executeQuery()) {
          while (rows.next()) {
            rows.getLong(2);
          }
        }
      }
    }
  }

  /** The database lasts as long as this connection. */
  private final Connection owner;

  private final List<HikariDataSource> pools = new ArrayList<>();

  ShopDatabase() throws SQLException {
    owner =
        DriverManager.getConnection("jdbc:" + DATABASE + ";OPTIMIZE_REUSE_RESULTS=0", ADMIN, "");
    execute(
        "CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INT, product INT, amount INT) AS"
            + " SELECT x, MOD(x, %d), RAND() * 49, RAND() * 5000 FROM SYSTEM_RANGE(1, %d)"
                .formatted(CUSTOMERS, ORDERS));
    execute("CREATE INDEX ON orders (customer)");
  }

  void createUser(String user) throws SQLException {
    execute("CREATE USER " + user + " PASSWORD ''");
    execute("GRANT SELECT ON orders TO " + user);
  }

  /** Opens a pool for a new user, straight to the database. It closes with the shop. */
  DataSource pool(String user, int size) throws SQLException {
    createUser(user);
    var config = new HikariConfig();
    config.setJdbcUrl("jdbc:" + DATABASE);
    config.setUsername(user);
    config.setPassword("");
    config.setMaximumPoolSize(size);
    var pool = new HikariDataSource(config);
    pools.add(pool);
    return pool;
  }

  /** Returns the settings for the demo's queues, under a policy or with null under none. */
  static Properties settings(@Nullable String policy) {
    var settings = new Properties();
    if (policy != null) {
      settings.setProperty("sluice.config", policy);
    }
    settings.setProperty("sluice.name", "demo");
    return settings;
  }

  /** Connects through Sluice. */
  static Connection connect(String user, Properties settings) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:sluice:" + DATABASE + ";USER=" + user + ";PASSWORD=", settings);
  }

  /** Connects to the policy's queues as {@link #ADMIN}. */
  static Target target(@Nullable String policy) throws SQLException {
    return new ConnectionTarget(
        "the demo's shop, on embedded H2", connect(ADMIN, settings(policy)));
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = owner.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    pools.forEach(HikariDataSource::close);
    owner.close();
  }
}
