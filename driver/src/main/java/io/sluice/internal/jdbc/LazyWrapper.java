package io.sluice.internal.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a JDBC object that needs a pooled connection. It remembers what is set on it, and
 * repeats those calls on the real object in their order, since one may depend on another.
 */
abstract class LazyWrapper<T extends Wrapper> implements Wrapper {
  /** A caller that goes on changing settings and never runs SQL gets the real object. */
  private static final int MAX_CHANGES = 256;

  private record Change<T, V extends @Nullable Object>(JdbcProperty<T, V> property, V value) {
    void applyTo(T target) throws SQLException {
      property.setLate(target, value);
    }
  }

  /** What a new real object answers. */
  private final Map<JdbcProperty<T, ?>, @Nullable Object> defaults;

  private List<Change<T, ?>> changes = List.of();

  LazyWrapper(Map<JdbcProperty<T, ?>, @Nullable Object> defaults) {
    this.defaults = defaults;
  }

  /** Returns the real object, and borrows a connection for it if there is none yet. */
  abstract T real() throws SQLException;

  /** Returns whether it is open, and has no pooled connection behind it yet. */
  abstract boolean isPending();

  @SuppressWarnings({"unchecked", "NullAway"}) // Each value has its property's type.
  final <V extends @Nullable Object> V get(JdbcProperty<T, V> property) throws SQLException {
    if (!isPending() || !defaults.containsKey(property)) {
      return property.get(real());
    }
    for (int i = changes.size() - 1; i >= 0; i--) {
      if (changes.get(i).property == property) {
        return (V) changes.get(i).value;
      }
    }
    return (V) defaults.get(property);
  }

  final <V extends @Nullable Object> void set(JdbcProperty<T, V> property, V value)
      throws SQLException {
    if (isPending()
        && defaults.containsKey(property)
        && !isInvalid(value)
        && changes.size() < MAX_CHANGES) {
      changes = changes.isEmpty() ? new ArrayList<>(4) : changes;
      changes.add(new Change<>(property, value));
    } else {
      property.set(real(), value);
    }
  }

  /** The real driver should refuse a negative number at once. MySQL streams with the lowest one. */
  private static boolean isInvalid(@Nullable Object value) {
    return value instanceof Integer number && number < 0 && number != Integer.MIN_VALUE;
  }

  /** Sets on a new real object what has been remembered. */
  final void applyChangesTo(T target) throws SQLException {
    for (int i = 0; i < changes.size(); i++) {
      changes.get(i).applyTo(target);
    }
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
