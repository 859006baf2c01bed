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

  static final Property<Connection, Boolean> AUTO_COMMIT =
      new Property<>(Connection::getAutoCommit, Connection::setAutoCommit);
  static final Property<Connection, Boolean> READ_ONLY =
      new Property<>(Connection::isReadOnly, Connection::setReadOnly);
  static final Property<Connection, Integer> ISOLATION =
      new Property<>(Connection::getTransactionIsolation, Connection::setTransactionIsolation);
  static final Property<Connection, Integer> HOLDABILITY =
      new Property<>(Connection::getHoldability, Connection::setHoldability);
  static final Property<Connection, String> CATALOG =
      new Property<>(Connection::getCatalog, Connection::setCatalog);
  static final Property<Connection, String> SCHEMA =
      new Property<>(Connection::getSchema, Connection::setSchema);
  static final Property<Connection, Properties> CLIENT_INFO =
      new Property<>(ConnectionProperties::clientInfo, ConnectionProperties::setClientInfo);
  static final Property<Connection, NetworkTimeout> NETWORK_TIMEOUT =
      new Property<>(
          connection -> new NetworkTimeout(Runnable::run, connection.getNetworkTimeout()),
          (connection, timeout) -> connection.setNetworkTimeout(timeout.executor, timeout.millis));

  private ConnectionProperties() {}

  /**
   * Changes are applied in this order. Setting the schema may begin a transaction, inside which
   * drivers refuse the first two. Auto-commit comes last, so that a rollback undoes no setting.
   */
  static Map<Property<Connection, ?>, @Nullable Object> defaultsOf(Connection sample) {
    return Property.readAll(
        List.of(
            READ_ONLY,
            ISOLATION,
            HOLDABILITY,
            NETWORK_TIMEOUT,
            CATALOG,
            SCHEMA,
            CLIENT_INFO,
            AUTO_COMMIT),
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
      } catch (SQLException refused) {
        // Client info only labels a connection, and is no reason to fail its first statement.
      }
    }
  }
}
