package io.sluice.internal.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that is all Sluice's own, with nothing of the real driver's inside. */
public abstract class Unwrapped implements Wrapper {
  Unwrapped() {}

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
