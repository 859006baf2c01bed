package io.sluice.internal.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stands in for a JDBC object that needs a pooled connection, and remembers what is set on it. */
abstract class Lazy<T extends Wrapper> implements Wrapper {
  /** What a new real object answers, in the order in which changes are applied. */
  private final Map<Property<T, ?>, @Nullable Object> defaults;

  private @Nullable Map<Property<T, ?>, @Nullable Object> changes;

  Lazy(Map<Property<T, ?>, @Nullable Object> defaults) {
    this.defaults = defaults;
  }

  /** Returns the real object, and borrows a connection for it if there is none yet. */
  abstract T real() throws SQLException;

  /** Returns whether it is open, and has no pooled connection behind it yet. */
  abstract boolean isPending();

  @SuppressWarnings({"unchecked", "NullAway"}) // Each value has its property's type.
  final <V extends @Nullable Object> V get(Property<T, V> property) throws SQLException {
    if (!isPending() || !defaults.containsKey(property)) {
      return property.get(real());
    }
    return (V)
        (changes != null && changes.containsKey(property) ? changes : defaults).get(property);
  }

  final <V extends @Nullable Object> void set(Property<T, V> property, V value)
      throws SQLException {
    if (isPending() && defaults.containsKey(property) && !isInvalid(value)) {
      remember(property, value);
    } else {
      property.set(real(), value);
    }
  }

  /** The real driver reports a negative number at once. MySQL streams with the lowest one. */
  private static boolean isInvalid(@Nullable Object value) {
    return value instanceof Number number
        && number.longValue() < 0
        && number.longValue() != Integer.MIN_VALUE;
  }

  final <V extends @Nullable Object> void remember(Property<T, V> property, V value) {
    changes = changes == null ? new HashMap<>() : changes;
    changes.put(property, value);
  }

  /** Sets on a new real object what has been remembered. */
  @SuppressWarnings({"unchecked", "NullAway"}) // Each value has its property's type.
  final void applyTo(T target) throws SQLException {
    if (changes == null) {
      return;
    }
    for (Property<T, ?> property : defaults.keySet()) {
      try {
        if (changes.containsKey(property)) {
          ((Property<T, Object>) property).set(target, changes.get(property));
        }
      } catch (SQLException e) {
        if (!isHint(property)) {
          throw e;
        }
      }
    }
  }

  /** Returns whether callers expect that a driver may refuse the property, and carry on. */
  boolean isHint(Property<T, ?> property) {
    return false;
  }

  @Override
  public final <W> W unwrap(Class<W> type) throws SQLException {
    return Wrappers.unwrap(this, real(), type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return Wrappers.isWrapperFor(this, real(), type);
  }
}
