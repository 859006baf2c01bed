package io.sluice.internal.jdbc;

import static io.sluice.internal.jdbc.ConnectionProperties.AUTO_COMMIT;
import static io.sluice.internal.jdbc.ConnectionProperties.CATALOG;
import static io.sluice.internal.jdbc.ConnectionProperties.CLIENT_INFO;
import static io.sluice.internal.jdbc.ConnectionProperties.COMMIT;
import static io.sluice.internal.jdbc.ConnectionProperties.HOLDABILITY;
import static io.sluice.internal.jdbc.ConnectionProperties.ISOLATION;
import static io.sluice.internal.jdbc.ConnectionProperties.NETWORK_TIMEOUT;
import static io.sluice.internal.jdbc.ConnectionProperties.READ_ONLY;
import static io.sluice.internal.jdbc.ConnectionProperties.ROLLBACK;
import static io.sluice.internal.jdbc.ConnectionProperties.SCHEMA;

import io.sluice.internal.jdbc.ConnectionProperties.NetworkTimeout;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pool's connection, borrowed by the first call that can't do without it and kept until the
 * close. It knows nothing of admissions. Executions refer to it, so it must not refer to its
 * wrapper.
 */
final class LazyConnection extends LazyForwardingConnection {
  private final PoolUser user;

  // These are written under this object's monitor, as another thread may close during a borrowing.
  private volatile @Nullable Connection pooled;
  private volatile boolean closed;

  /** The wrapper inside the pool, if the pool's URL goes through Sluice too. */
  private @Nullable SluiceConnection inner;

  LazyConnection(PoolUser user) {
    super(user.connectionDefaults());
    this.user = user;
  }

  PoolUser user() {
    return user;
  }

  boolean isBorrowed() {
    return pooled != null;
  }

  @Override
  boolean isPending() {
    return pooled == null && !closed;
  }

  @Override
  Connection real() throws SQLException {
    Connection known = pooled;
    return known != null ? known : borrow();
  }

  private Connection borrow() throws SQLException {
    if (closed) {
      throw new SQLNonTransientConnectionException("The connection is closed.", "08003");
    }
    Connection taken = user.borrow();
    SluiceConnection inside = user.sluiceInside(taken);
    boolean kept = false;
    try {
      if (inside != null) {
        inside.setGovernedOutside(true);
        inside.applicationName().mark();
      }
      applyChangesTo(taken);
      kept = keep(taken, inside);
    } finally {
      if (!kept) {
        giveBack(taken, inside);
      }
    }
    return kept ? taken : real();
  }

  private synchronized boolean keep(Connection taken, @Nullable SluiceConnection inside) {
    if (!isPending()) {
      return false;
    }
    inner = inside;
    pooled = taken;
    return true;
  }

  private static void giveBack(Connection taken, @Nullable SluiceConnection inside)
      throws SQLException {
    try (taken) {
      if (inside != null) {
        inside.setGovernedOutside(false);
        if (!taken.isClosed()) {
          inside.applicationName().reset();
        }
      }
    }
  }

  @Override
  public void close() throws SQLException {
    synchronized (this) {
      // After the first time, what is inside belongs to the next borrower.
      if (closed) {
        return;
      }
      closed = true;
    }
    Connection taken = pooled;
    if (taken != null) {
      giveBack(taken, inner);
    }
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    if (isBorrowed()) {
      real().abort(executor);
    } else {
      close();
    }
  }

  @Override
  public boolean isClosed() throws SQLException {
    return isBorrowed() ? real().isClosed() : closed;
  }

  @Override
  public boolean isValid(int timeout) throws SQLException {
    if (isBorrowed()) {
      return real().isValid(timeout);
    } else if (timeout < 0) {
      throw new SQLException("The timeout of isValid is negative.", "22023");
    }
    try {
      return !closed && user.borrowBriefly(connection -> connection.isValid(timeout));
    } catch (SQLException noConnection) {
      return false;
    }
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return isPending()
        ? user.borrowBriefly(connection -> Wrappers.isWrapperFor(this, connection, type))
        : super.isWrapperFor(type);
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    return isPending() ? new LazyMetaData(this) : real().getMetaData();
  }

  @Override
  public Statement createStatement() throws SQLException {
    return isPending()
        ? new LazyStatement(this, Connection::createStatement)
        : real().createStatement();
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    return isPending()
        ? new LazyStatement(this, real -> real.createStatement(type, concurrency))
        : real().createStatement(type, concurrency);
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return isPending()
        ? new LazyStatement(this, real -> real.createStatement(type, concurrency, holdability))
        : real().createStatement(type, concurrency, holdability);
  }

  @Override
  public void commit() throws SQLException {
    endTransaction(COMMIT);
  }

  @Override
  public void rollback() throws SQLException {
    endTransaction(ROLLBACK);
  }

  private void endTransaction(JdbcProperty<Connection, Boolean> end) throws SQLException {
    if (isPending() && !getAutoCommit()) {
      set(end, true);
    } else {
      // In auto-commit mode some drivers refuse this, and the caller should hear so now.
      end.set(real(), true);
    }
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    return isPending() ? null : real().getWarnings();
  }

  @Override
  public void clearWarnings() throws SQLException {
    if (!isPending()) {
      real().clearWarnings();
    }
  }

  /** The request began with the borrowing, whose source the wrapper inside goes back to. */
  @Override
  public void beginRequest() throws SQLException {
    if (!isPending() && inner == null) {
      real().beginRequest();
    }
  }

  @Override
  public void endRequest() throws SQLException {
    if (!isPending()) {
      real().endRequest();
    }
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    return get(AUTO_COMMIT);
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    set(AUTO_COMMIT, autoCommit);
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return get(READ_ONLY);
  }

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    set(READ_ONLY, readOnly);
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    return get(ISOLATION);
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    set(ISOLATION, level);
  }

  @Override
  public int getHoldability() throws SQLException {
    return get(HOLDABILITY);
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    set(HOLDABILITY, holdability);
  }

  @Override
  public String getCatalog() throws SQLException {
    return get(CATALOG);
  }

  @Override
  public void setCatalog(String catalog) throws SQLException {
    set(CATALOG, catalog);
  }

  @Override
  public String getSchema() throws SQLException {
    return get(SCHEMA);
  }

  @Override
  public void setSchema(String schema) throws SQLException {
    set(SCHEMA, schema);
  }

  @Override
  public int getNetworkTimeout() throws SQLException {
    return get(NETWORK_TIMEOUT).millis();
  }

  @Override
  public void setNetworkTimeout(Executor executor, int millis) throws SQLException {
    set(NETWORK_TIMEOUT, new NetworkTimeout(executor, millis));
  }

  @Override
  public Properties getClientInfo() throws SQLException {
    return isPending() ? (Properties) get(CLIENT_INFO).clone() : real().getClientInfo();
  }

  @Override
  public @Nullable String getClientInfo(String name) throws SQLException {
    return isPending() ? get(CLIENT_INFO).getProperty(name) : real().getClientInfo(name);
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) throws SQLClientInfoException {
    Connection known = pooled;
    if (known != null) {
      known.setClientInfo(name, value);
      return;
    }
    changeClientInfo(all -> all.compute(name, (key, old) -> value));
  }

  @Override
  public void setClientInfo(Properties properties) throws SQLClientInfoException {
    Connection known = pooled;
    if (known != null) {
      known.setClientInfo(properties);
      return;
    }
    changeClientInfo(
        all -> {
          all.clear();
          if (properties != null) {
            properties
                .stringPropertyNames()
                .forEach(key -> all.put(key, properties.getProperty(key)));
          }
        });
  }

  private void changeClientInfo(Consumer<Properties> change) throws SQLClientInfoException {
    try {
      Properties all = getClientInfo();
      change.accept(all);
      set(CLIENT_INFO, all);
    } catch (SQLException e) {
      throw new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e);
    }
  }

  @Override
  public String toString() {
    Connection known = pooled;
    return known == null ? "a connection of SluiceDataSource, not yet borrowed" : known.toString();
  }
}
