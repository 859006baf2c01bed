package io.sluice.internal.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** What all wrappers do alike. */
public final class Wrappers {
  private Wrappers() {}

  /** Asking for a JDBC interface gives the wrapper, so only a vendor's type leads around Sluice. */
  public static <T> T unwrap(Wrapper wrapper, Wrapper real, Class<T> type) throws SQLException {
    if (type != null && type.isInstance(wrapper)) {
      return type.cast(wrapper);
    }
    return type != null && type.isInstance(real) ? type.cast(real) : real.unwrap(type);
  }

  public static boolean isWrapperFor(Wrapper wrapper, Wrapper real, Class<?> type)
      throws SQLException {
    return (type != null && (type.isInstance(wrapper) || type.isInstance(real)))
        || real.isWrapperFor(type);
  }

  /** Calls a method that Java 17's JDBC interfaces don't have. */
  static @Nullable Object invoke(
      Class<?> owner, Object real, String name, Class<?>[] types, Object... arguments)
      throws SQLException {
    try {
      Method method = owner.getMethod(name, types);
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof SQLException cause) {
        throw cause;
      }
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw new SQLException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new SQLFeatureNotSupportedException(owner.getName() + " has no method " + name, e);
    }
  }
}
