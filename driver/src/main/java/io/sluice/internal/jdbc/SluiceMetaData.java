package io.sluice.internal.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;

/** The real driver's metadata, with its URL and product: frameworks choose a dialect by them. */
public final class SluiceMetaData extends ForwardingDatabaseMetaData {
  private final SluiceConnection connection;

  SluiceMetaData(SluiceConnection connection, DatabaseMetaData real) {
    super(real);
    this.connection = connection;
  }

  @Override
  ResultSet wrap(ResultSet result) {
    return SluiceResultSet.free(connection, null, result);
  }

  @Override
  public Connection getConnection() {
    return connection;
  }
}
