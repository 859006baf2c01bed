package io.sluice.internal.store.postgres;

import io.sluice.internal.store.StoreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Opens connections to the store, and says in a user's terms why something failed. */
final class StoreConnector {
  /** Stricter than pgjdbc, which logs a URL that it can't read, password and all. */
  private static final Pattern URL =
      Pattern.compile("jdbc:postgresql:(?://([^/?@]*/[^/?;]*)|([^/?@;]+))(?:\\?.*)?");

  private final String url;
  private final String location;
  private final Properties credentials = new Properties();

  StoreConnector(String url, @Nullable String user, @Nullable String password)
      throws StoreException {
    try {
      Class.forName("org.postgresql.Driver");
    } catch (ClassNotFoundException e) {
      throw new StoreException(
          "sluice.store needs the PostgreSQL driver (org.postgresql:postgresql) on the same class"
              + " path as Sluice",
          e);
    }
    Matcher matcher = URL.matcher(url);
    if (!matcher.matches() || org.postgresql.Driver.parseURL(url, null) == null) {
      throw new StoreException(
          "sluice.store must have the form jdbc:postgresql://host:port/database. Give the"
              + " credentials as sluice.storeUser and sluice.storePassword");
    }
    this.url = url;
    location = Objects.requireNonNullElse(matcher.group(1), matcher.group(2));
    if (user != null) {
      credentials.setProperty("user", user);
    }
    if (password != null) {
      credentials.setProperty("password", password);
    }
  }

  String location() {
    return location;
  }

  /** No step of connecting, and no later read, takes longer than the timeout. */
  Connection open(Duration timeout) throws SQLException {
    String seconds = Long.toString(timeout.toSeconds());
    Properties properties = new Properties();
    properties.putAll(credentials);
    properties.setProperty("connectTimeout", seconds);
    properties.setProperty("socketTimeout", seconds);
    properties.setProperty("ApplicationName", "Sluice");
    // A pooler in transaction mode does not keep named statements.
    properties.setProperty("prepareThreshold", "0");
    return Objects.requireNonNull(new org.postgresql.Driver().connect(url, properties));
  }

  /** Whether no pooler is in between: one makes up the process id that it gives its clients. */
  static boolean isDirect(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
      return row.next() && row.getInt(1) == connection.unwrap(PGConnection.class).getBackendPID();
    }
  }

  StoreException explain(SQLException e) {
    String state = Objects.requireNonNullElse(e.getSQLState(), "");
    String detail = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    String cure =
        switch (state) {
          case "28000", "28P01" ->
              "refused the login. Check sluice.storeUser and sluice.storePassword";
          case "3D000" -> "has no such database. Create it, or correct sluice.store";
          case "42501" -> "has not granted sluice.storeUser what this needs. See docs/store.md";
          default -> state.startsWith("08") ? "could not be reached or logged in to" : "failed";
        };
    return new StoreException(describe(cure + " (" + detail + ")"), e);
  }

  String describe(String problem) {
    return "the store at " + location + " " + problem;
  }
}
