package io.sluice.internal.jdbc;

import io.sluice.internal.jdbc.JdbcExecution.Work;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.sql.SqlFacts;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/**
 * A data source's connection. It keeps its admission until it is closed, so that a tenant's limit
 * also bounds the pooled connections that the tenant holds.
 */
public final class DataSourceConnection extends SluiceConnection {
  private final LazyConnection pooled;
  private final DataSourceWaiters waiters;

  /** The warning of a checkout for a prepared statement, which had no statement to put it on. */
  private @Nullable String warning;

  DataSourceConnection(LazyConnection pooled, Caller caller, DataSourceWaiters waiters)
      throws SQLException {
    super(pooled, caller, null);
    this.pooled = pooled;
    this.waiters = waiters;
    session().keepAdmissionUntilClose();
  }

  LazyConnection pooled() {
    return pooled;
  }

  DataSourceWaiters waiters() {
    return waiters;
  }

  /** The checkout can't wait for the execution, because parameters are bound before that. */
  @Override
  <T extends PreparedStatement> T prepareReal(SqlFacts sql, Work<T> work) throws SQLException {
    if (pooled.isPending()) {
      try {
        DataSourceExecution checkout = DataSourceExecution.create(this, sql, null, 0);
        checkout.checkOut();
        warning = session().warning(checkout);
      } catch (Refusal refusal) {
        throw Refusals.toSql(refusal);
      }
    }
    return work.run();
  }

  @Override
  Connection underlying() throws SQLException {
    return pooled.real();
  }

  /** The close goes back to the pool's own source, whatever requests the caller begins. */
  @Override
  public void beginRequest() throws SQLException {
    pooled.beginRequest();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    SQLWarning others = pooled.getWarnings();
    String text = warning;
    return text == null ? others : Refusals.warning(text, others);
  }

  @Override
  public void clearWarnings() throws SQLException {
    pooled.clearWarnings();
    warning = null;
  }

  /** The pool gets its connection before the next waiter gets the slot. */
  @Override
  public void close() throws SQLException {
    // This takes the scheduler's lock, which most closes can do without.
    if (!waiters.isEmpty()) {
      session().cancelWaits("its connection was closed");
    }
    try (pooled) {
      if (!pooled.isClosed()) {
        applicationName().reset();
      }
    } finally {
      member().close();
      if (waiters.isClosed()) {
        caller().engine().stopIfUnused();
      }
    }
  }
}
