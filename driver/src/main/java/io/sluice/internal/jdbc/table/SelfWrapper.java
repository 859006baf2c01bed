package io.sluice.internal.jdbc.table;

import java.sql.SQLException;
import java.sql.Wrapper;

/** The base of JDBC objects that wrap nothing, and so unwrap only to themselves. */
public abstract class SelfWrapper implements Wrapper {
  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("This comes from a SLUICE statement, and wraps no " + type + ".");
    }
    return type.cast(this);
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) {
    return type != null && type.isInstance(this);
  }
}
