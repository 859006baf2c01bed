package io.sluice.internal.jdbc;

import io.sluice.internal.jdbc.JdbcProperty.Getter;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/**
 * The metadata of a connection that had not been borrowed yet. Frameworks ask for the product or
 * the URL on every connection, and must not then wait for a slot with that connection in hand.
 */
final class LazyMetaData extends LazyForwardingDatabaseMetaData {
  private final LazyConnection connection;

  LazyMetaData(LazyConnection connection) {
    this.connection = connection;
  }

  @Override
  DatabaseMetaData real() throws SQLException {
    return connection.real().getMetaData();
  }

  @Override
  boolean isPending() {
    return connection.isPending();
  }

  @Override
  <V> V fact(String key, Getter<DatabaseMetaData, V> getter) throws SQLException {
    return isPending() ? connection.user().fact(key, getter) : getter.get(real());
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return isPending() ? connection.isReadOnly() : real().isReadOnly();
  }

  @Override
  public int getDriverMajorVersion() {
    return connection.user().driverMajorVersion();
  }

  @Override
  public int getDriverMinorVersion() {
    return connection.user().driverMinorVersion();
  }

  @Override
  public String toString() {
    return "the metadata of " + connection;
  }
}
