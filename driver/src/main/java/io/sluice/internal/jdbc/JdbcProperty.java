package io.sluice.internal.jdbc;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that can be read and set on a connection or a statement, such as auto-commit. */
final class JdbcProperty<T, V extends @Nullable Object> {
  interface Getter<T, V extends @Nullable Object> {
    V get(T target) throws SQLException;
  }

  interface Setter<T, V extends @Nullable Object> {
    void set(T target, V value) throws SQLException;
  }

  private final Getter<T, V> getter;
  private final Setter<T, V> setter;
  private final boolean isHint;

  JdbcProperty(Getter<T, V> getter, Setter<T, V> setter) {
    this(getter, setter, false);
  }

  /**
   * @param isHint whether callers expect that a driver may refuse it, and carry on if it does
   */
  JdbcProperty(Getter<T, V> getter, Setter<T, V> setter, boolean isHint) {
    this.getter = getter;
    this.setter = setter;
    this.isHint = isHint;
  }

  /** Reads the properties and leaves out those that the driver doesn't have. */
  static <T> Map<JdbcProperty<T, ?>, @Nullable Object> readAll(
      List<JdbcProperty<T, ?>> all, T sample) {
    Map<JdbcProperty<T, ?>, @Nullable Object> values = new HashMap<>();
    for (JdbcProperty<T, ?> property : all) {
      try {
        values.put(property, property.get(sample));
      } catch (SQLException | RuntimeException | AbstractMethodError unsupported) {
        // A caller that uses this property will get the driver's own answer.
      }
    }
    return values;
  }

  V get(T target) throws SQLException {
    return getter.get(target);
  }

  void set(T target, V value) throws SQLException {
    setter.set(target, value);
  }

  /** Sets it after the caller's own call has returned, when only a statement is left to fail. */
  void setLate(T target, V value) throws SQLException {
    try {
      setter.set(target, value);
    } catch (SQLException e) {
      if (!isHint) {
        throw e;
      }
    }
  }
}
