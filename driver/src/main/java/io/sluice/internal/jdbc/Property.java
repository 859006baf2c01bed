package io.sluice.internal.jdbc;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that can be read and set on a connection or a statement, such as auto-commit. */
final class Property<T, V extends @Nullable Object> {
  interface Getter<T, V extends @Nullable Object> {
    V get(T target) throws SQLException;
  }

  interface Setter<T, V extends @Nullable Object> {
    void set(T target, V value) throws SQLException;
  }

  private final Getter<T, V> getter;
  private final Setter<T, V> setter;

  Property(Getter<T, V> getter, Setter<T, V> setter) {
    this.getter = getter;
    this.setter = setter;
  }

  /** Reads the properties, in their order, and leaves out those that the driver doesn't have. */
  static <T> Map<Property<T, ?>, @Nullable Object> readAll(List<Property<T, ?>> all, T sample) {
    Map<Property<T, ?>, @Nullable Object> values = new LinkedHashMap<>();
    for (Property<T, ?> property : all) {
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
}
