package io.sluice.testing;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** The databases that Sluice is tested on. */
public enum Vendor {
  H2,
  POSTGRESQL,
  MARIADB,
  SQLITE,
  DUCKDB;

  /** A new database with the table {@code item}, whose rows are 1 to 3. Files go in the folder. */
  public Shop newShop(Path folder) throws SQLException, IOException {
    Shop shop = newEmptyShop(folder);
    try (Connection connection = shop.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(20))");
      statement.execute("INSERT INTO item VALUES (1, 'axe'), (2, 'bolt'), (3, 'cog')");
    }
    return shop;
  }

  public Shop newEmptyShop(Path folder) throws SQLException, IOException {
    Path file = Files.createTempDirectory(folder, "db").resolve("shop");
    return switch (this) {
      case H2 ->
          new Shop(
              "jdbc:h2:mem:" + file.getParent().getFileName() + ";DB_CLOSE_DELAY=-1", "ann", "pw");
      case POSTGRESQL -> {
        PostgresServer server = Servers.postgres();
        yield new Shop(
            server.url(server.createDatabase("shop")),
            PostgresServer.USER,
            PostgresServer.PASSWORD);
      }
      case MARIADB -> {
        Servers.require("mariadb-install-db");
        Servers.require("mariadbd");
        yield new Shop(
            MariaDbServer.shared().createDatabase("shop"),
            MariaDbServer.USER,
            MariaDbServer.PASSWORD);
      }
      case SQLITE -> new Shop("jdbc:sqlite:" + file, "", "");
      case DUCKDB -> new Shop("jdbc:duckdb:" + file, "", "");
    };
  }

  /** One database, by its own URL. The user is empty where there is none. */
  public record Shop(String url, String user, String password) {
    public Properties login() {
      Properties login = new Properties();
      if (!user.isEmpty()) {
        login.setProperty("user", user);
        login.setProperty("password", password);
      }
      return login;
    }

    /** Not through Sluice. */
    public Connection connect() throws SQLException {
      return DriverManager.getConnection(url, login());
    }

    /** A pool that logs in to this database, by its own URL or by one through Sluice. */
    public HikariDataSource pool(String poolUrl, int size) {
      HikariDataSource pool = new HikariDataSource();
      pool.setJdbcUrl(poolUrl);
      pool.setDataSourceProperties(login());
      pool.setMaximumPoolSize(size);
      return pool;
    }

    /** Counts a table's committed rows, not through Sluice. */
    public int count(String table) throws SQLException {
      try (Connection connection = connect()) {
        return count(connection, table);
      }
    }

    public static int count(Connection connection, String table) throws SQLException {
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery("SELECT count(*) FROM " + table)) {
        result.next();
        return result.getInt(1);
      }
    }
  }
}
