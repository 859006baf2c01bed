package io.sluice;

import io.sluice.internal.jdbc.Borrower;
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
 * <p>{@link #getConnection()} waits for the slots, for 30 seconds unless the policy sets a timeout,
 * and the connection keeps them until it is closed. So the {@link Scope} that counts is the one
 * that is open at that call. No SQL is known by then: a policy may deny statements by their SQL,
 * but is refused if it chooses queues by it.
 *
 * <p>The pool's URL needs no {@code jdbc:sluice:} prefix, and nothing is counted twice if it has
 * one. The pool stays the caller's to close.
 */
public final class SluiceDataSource implements DataSource {
  private final DataSource pool;
  private final Borrower borrower;

  /**
   * Touches neither the pool nor the policy: the first {@code getConnection} reports what is wrong
   * with either.
   *
   * @param properties the {@code sluice.*} settings, which are copied
   */
  public SluiceDataSource(DataSource pool, Properties properties) {
    this.pool = Objects.requireNonNull(pool, "pool");
    borrower = new Borrower(pool, Objects.requireNonNull(properties, "properties"));
  }

  @Override
  public Connection getConnection() throws SQLException {
    return borrower.borrow();
  }

  /** Works if the pool's own method does. Rules see the user whom the database reports. */
  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    return borrower.borrow(user, password);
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
