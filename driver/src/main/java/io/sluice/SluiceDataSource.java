package io.sluice;

import io.sluice.internal.jdbc.DataSourceConnector;
import io.sluice.internal.jdbc.Wrappers;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Stands in front of a connection pool, so that callers wait their turn before they take one of its
 * connections, and one tenant's backlog can't use the pool up.
 *
 * <pre>{@code
 * var settings = new Properties();
 * settings.setProperty("sluice.config", "classpath:queues.json");
 * DataSource dataSource = new SluiceDataSource(pool, settings);
 * }</pre>
 *
 * <p>{@link #getConnection()} returns at once. The connection's first SQL waits for its slots, only
 * then borrows from the pool, and keeps the slots until the connection is closed. Unless the policy
 * sets a timeout, it waits as long as the pool would have let it. The {@link Scope} that is open at
 * {@code getConnection} gives the connection's defaults.
 *
 * <p>The pool's URL needs no {@code jdbc:sluice:} prefix, and nothing is counted twice if it has
 * one. The pool stays the caller's to close.
 */
public final class SluiceDataSource implements DataSource, AutoCloseable {
  private final DataSource pool;
  private final DataSourceConnector connector;

  /** Takes its settings from system properties and the environment, and needs none. */
  public SluiceDataSource(DataSource pool) {
    this(pool, new Properties());
  }

  /**
   * Touches neither the pool nor the policy: the first {@code getConnection} reports what is wrong
   * with either.
   *
   * @param properties the {@code sluice.*} settings, which are copied
   */
  public SluiceDataSource(DataSource pool, Properties properties) {
    this.pool = Objects.requireNonNull(pool, "pool");
    connector = new DataSourceConnector(pool, Objects.requireNonNull(properties, "properties"));
  }

  @Override
  public Connection getConnection() throws SQLException {
    return connector.connect();
  }

  /** Works if the pool's own method does. Rules see the user whom the database reports. */
  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    return connector.connect(user, password);
  }

  /**
   * Ends the waits for slots, and makes {@code getConnection} fail from now on. Statements that run
   * go on, and the pool stays open.
   */
  @Override
  public void close() {
    connector.close();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() throws SQLException {
    return pool.getLogWriter();
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter out) throws SQLException {
    pool.setLogWriter(out);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return pool.getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    pool.setLoginTimeout(seconds);
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("io.sluice");
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return Wrappers.unwrap(this, pool, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return Wrappers.isWrapperFor(this, pool, type);
  }
}
