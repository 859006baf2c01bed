package io.sluice.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What can be set on a connection before it is borrowed. */
final class ConnectionProperties {
  record NetworkTimeout(Executor executor, int millis) {}

  static final JdbcProperty<Connection, Boolean> AUTO_COMMIT =
      new JdbcProperty<>(Connection::getAutoCommit, Connection::setAutoCommit);
  static final JdbcProperty<Connection, Boolean> READ_ONLY =
      new JdbcProperty<>(Connection::isReadOnly, Connection::setReadOnly, true);
  static final JdbcProperty<Connection, Integer> ISOLATION =
      new JdbcProperty<>(Connection::getTransactionIsolation, Connection::setTransactionIsolation);
  static final JdbcProperty<Connection, Integer> HOLDABILITY =
      new JdbcProperty<>(Connection::getHoldability, Connection::setHoldability);
  static final JdbcProperty<Connection, String> CATALOG =
      new JdbcProperty<>(Connection::getCatalog, Connection::setCatalog);
  static final JdbcProperty<Connection, String> SCHEMA =
      new JdbcProperty<>(Connection::getSchema, Connection::setSchema);
  static final JdbcProperty<Connection, Properties> CLIENT_INFO =
      new JdbcProperty<>(ConnectionProperties::clientInfo, ConnectionProperties::setClientInfo);
  static final JdbcProperty<Connection, NetworkTimeout> NETWORK_TIMEOUT =
      new JdbcProperty<>(
          connection -> new NetworkTimeout(Runnable::run, connection.getNetworkTimeout()),
          (connection, timeout) -> connection.setNetworkTimeout(timeout.executor, timeout.millis));

  // A setter may have begun a transaction, as pgjdbc's for the schema does. So the end of one is
  // repeated among the settings.
  static final JdbcProperty<Connection, Boolean> COMMIT =
      new JdbcProperty<>(connection -> false, (connection, unused) -> connection.commit());
  static final JdbcProperty<Connection, Boolean> ROLLBACK =
      new JdbcProperty<>(connection -> false, (connection, unused) -> connection.rollback());

  private ConnectionProperties() {}

  static Map<JdbcProperty<Connection, ?>, @Nullable Object> defaultsOf(Connection sample) {
    return JdbcProperty.readAll(
        List.of(
            READ_ONLY,
            ISOLATION,
            HOLDABILITY,
            NETWORK_TIMEOUT,
            CATALOG,
            SCHEMA,
            CLIENT_INFO,
            AUTO_COMMIT,
            COMMIT,
            ROLLBACK),
        sample);
  }

  private static Properties clientInfo(Connection connection) {
    Properties copy = new Properties();
    try {
      copy.putAll(Objects.requireNonNullElse(connection.getClientInfo(), Map.of()));
    } catch (SQLException unsupported) {
      // Such a driver has none.
    }
    return copy;
  }

  private static void setClientInfo(Connection connection, Properties wanted) {
    Properties present = clientInfo(connection);
    Set<String> names = new HashSet<>(present.stringPropertyNames());
    names.addAll(wanted.stringPropertyNames());
    for (String name : names) {
      try {
        if (!Objects.equals(wanted.getProperty(name), present.getProperty(name))) {
          connection.setClientInfo(name, wanted.getProperty(name));
        }
      } catch (SQLException | RuntimeException refused) {
        // Client info only labels a connection, and is no reason to fail its first statement.
      }
    }
  }
}
