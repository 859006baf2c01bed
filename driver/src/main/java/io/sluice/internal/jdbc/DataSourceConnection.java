package io.sluice.internal.jdbc;

import io.sluice.internal.jdbc.JdbcExecution.Work;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.sql.SqlFacts;
import java.lang.ref.Reference;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/**
 * A data source's connection. Its first SQL checks it out: that waits for an admission, which the
 * session then keeps until the close, and only afterwards borrows from the pool.
 *
 * <p>The checkout is an execution of its own, because a prepared statement needs its connection
 * long before it runs. It carries the SQL, but never reaches the database. The statement then runs
 * under the admission that the checkout got, and so no queue counts it a second time.
 */
public final class DataSourceConnection extends SluiceConnection {
  private final LazyConnection pooled;
  private final Waiters waiters;

  /** The engine frees the slots when this is collected. */
  private final Object owner;

  private boolean checkedOut;
  private volatile @Nullable String warning;

  DataSourceConnection(
      LazyConnection pooled, Caller caller, Engine.Member member, Object owner, Waiters waiters) {
    super(pooled, caller, member);
    this.pooled = pooled;
    this.owner = owner;
    this.waiters = waiters;
  }

  LazyConnection pooled() {
    return pooled;
  }

  Waiters waiters() {
    return waiters;
  }

  boolean isCheckedOut() {
    return checkedOut;
  }

  @Override
  <T extends PreparedStatement> T prepareReal(SqlFacts sql, Work<T> work) throws SQLException {
    if (!checkedOut) {
      try {
        checkOut(newCheckout(sql, 0));
      } catch (Refusal refusal) {
        throw Refusals.toSql(refusal);
      }
    }
    return work.run();
  }

  /** If the connection has been borrowed already, the statement itself does the waiting. */
  DataSourceExecution newCheckout(SqlFacts sql, int timeoutSeconds) throws Refusal {
    Caller.Origin origin = caller().origin();
    Chain chain = sql.isFree() || !pooled.isPending() ? null : origin.chain(sql);
    if (chain != null && chain.rejection() != null && !caller().engine().policy().enforce()) {
      // A dry run reports the rejection when the statement runs, and must not do so twice.
      chain = null;
    }
    return new DataSourceExecution(this, sql, origin, chain, null, timeoutSeconds);
  }

  /**
   * The execution ends before the borrowing, so the admission counts as idle while the pool is
   * empty. It can then be taken back for a waiter that has one of the pool's connections.
   */
  void checkOut(DataSourceExecution checkout) throws Refusal, SQLException {
    checkout.awaitAdmission();
    session().keep(checkout);
    try {
      checkout.checkNotStopped();
      pooled.real();
    } catch (Refusal | SQLException | RuntimeException | Error e) {
      session().giveBack();
      throw e;
    }
    checkedOut = true;
    String text = session().warning(checkout);
    if (text != null) {
      warning = text;
    }
  }

  @Override
  Connection underlying() throws SQLException {
    return pooled.real();
  }

  /** The session hears of the mode with the borrowing. */
  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    if (pooled.isBorrowed()) {
      super.setAutoCommit(autoCommit);
    } else {
      pooled.setAutoCommit(autoCommit);
    }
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
        caller().stopEngineIfUnused();
      }
      Reference.reachabilityFence(owner);
    }
  }
}
