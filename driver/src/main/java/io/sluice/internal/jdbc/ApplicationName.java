package io.sluice.internal.jdbc;

import io.sluice.internal.runtime.Caller;
import java.sql.Connection;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A connection's client info, of which Sluice keeps {@code ApplicationName} itself: it is the
 * source, and real drivers refuse it, drop it, cut it short or lose it in a rollback.
 */
final class ApplicationName {
  private static final String KEY = "ApplicationName";

  private final Connection real;
  private final Caller caller;
  private @Nullable String name;

  // What the end of a request goes back to.
  private @Nullable String markedName;
  private @Nullable String markedRealName;
  private boolean changed;

  ApplicationName(Connection real, Caller caller) {
    this.real = real;
    this.caller = caller;
  }

  void set(String key, @Nullable String value) throws SQLClientInfoException {
    if (!KEY.equalsIgnoreCase(key)) {
      real.setClientInfo(key, value);
      return;
    }
    beforeChange();
    passOn(value);
    keep(value);
  }

  void set(Properties all) throws SQLClientInfoException {
    String value = all == null ? null : all.getProperty(KEY);
    beforeChange();
    try {
      real.setClientInfo(all);
    } catch (SQLClientInfoException e) {
      if (value == null || isClosed()) {
        throw e;
      }
      Properties others = (Properties) all.clone();
      others.remove(KEY);
      if (!others.isEmpty()) {
        real.setClientInfo(others);
      }
    }
    keep(value);
  }

  @Nullable String get(String key) throws SQLException {
    return name != null && KEY.equalsIgnoreCase(key) && !real.isClosed()
        ? name
        : real.getClientInfo(key);
  }

  Properties get() throws SQLException {
    if (name == null || real.isClosed()) {
      return real.getClientInfo();
    }
    Properties all = new Properties();
    try {
      Properties drivers = real.getClientInfo();
      if (drivers != null) {
        all.putAll(drivers);
      }
    } catch (SQLException unsupported) {
      // The name is then all that there is.
    }
    all.setProperty(KEY, name);
    return all;
  }

  void mark() {
    changed = false;
  }

  /** Pools don't reset client info, so one borrower's source would be the next one's. */
  void reset() throws SQLClientInfoException {
    if (changed) {
      changed = false;
      keep(markedName);
      passOn(markedRealName);
    }
  }

  private void beforeChange() {
    if (!changed) {
      changed = true;
      markedName = name;
      try {
        markedRealName = real.getClientInfo(KEY);
      } catch (SQLException unsupported) {
        markedRealName = null;
      }
    }
  }

  private void passOn(@Nullable String value) throws SQLClientInfoException {
    try {
      real.setClientInfo(KEY, value);
    } catch (SQLClientInfoException e) {
      if (isClosed()) {
        throw e;
      }
    } catch (NullPointerException e) {
      if (value != null) {
        throw e;
      }
      // MariaDB's driver can't clear a name.
      passOn("");
    }
  }

  private void keep(@Nullable String value) {
    name = value;
    caller.setApplicationName(value);
  }

  private boolean isClosed() {
    try {
      return real.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }
}
