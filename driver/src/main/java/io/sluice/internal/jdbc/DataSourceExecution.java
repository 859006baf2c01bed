package io.sluice.internal.jdbc;

import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.session.Pool;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.StatementType;
import io.sluice.internal.sql.TransactionEffect;
import io.sluice.internal.support.Nanos;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An execution on a data source's connection. The first one checks the connection out: it waits for
 * the admission, and only then borrows from the pool. A later one that has to wait does so with the
 * connection in hand, which only some may do at a time.
 */
final class DataSourceExecution extends JdbcExecution {
  private final LazyConnection pooled;
  private final DataSourceWaiters waiters;
  private boolean hasWaited;

  private DataSourceExecution(
      DataSourceConnection connection,
      SqlFacts sql,
      Caller.Origin origin,
      @Nullable Statement real,
      int timeoutSeconds)
      throws Refusal {
    super(connection, sql, origin, chainOf(connection.pooled(), sql, origin), real, timeoutSeconds);
    pooled = connection.pooled();
    waiters = connection.waiters();
  }

  static DataSourceExecution create(
      DataSourceConnection connection, SqlFacts sql, @Nullable Statement real, int timeoutSeconds)
      throws Refusal {
    return new DataSourceExecution(
        connection, sql, connection.caller().origin(), real, timeoutSeconds);
  }

  /**
   * Free SQL such as {@code SET} or {@code BEGIN} is routed if it comes first, though never
   * rejected. Otherwise every caller that begins so would borrow ahead of the queue.
   */
  private static @Nullable Chain chainOf(LazyConnection pooled, SqlFacts sql, Caller.Origin origin)
      throws Refusal {
    if (!sql.isFree()) {
      return origin.chain(sql);
    }
    boolean isProbe = sql.type() == StatementType.SELECT;
    if (!pooled.isPending() || isProbe || sql.transactionEffect() == TransactionEffect.END) {
      return null;
    }
    Chain chain = origin.chain(sql);
    return chain.rejection() == null ? chain : null;
  }

  @Override
  void begin() throws Refusal, SQLException {
    if (pooled.isPending()) {
      checkOut();
    }
    awaitAdmission();
  }

  /**
   * The execution steps back during the borrowing, so the admission counts as idle while the pool
   * is empty. It can then be taken back for a waiter that has one of the pool's connections.
   */
  void checkOut() throws Refusal, SQLException {
    Chain chain = chain();
    // A dry run reports a rejection when the statement runs, and must not do so twice.
    if (chain == null
        || (chain.rejection() != null && !pooled.user().caller().engine().policy().enforce())) {
      return;
    }
    awaitAdmission();
    session().postpone(this);
    try {
      checkNotStopped();
      // A transaction manager may hand out a connection in another mode than the pool's usual one.
      boolean autoCommit = pooled.real().getAutoCommit();
      if (autoCommit != session().autoCommit()) {
        session().setAutoCommit(autoCommit);
      }
    } catch (Refusal | SQLException | RuntimeException | Error e) {
      session().giveBack();
      throw e;
    }
  }

  private void awaitAdmission() throws Refusal {
    try {
      session().begin(this);
    } finally {
      if (hasWaited) {
        waiters.remove(this);
      }
    }
  }

  @Override
  protected Pool pool() {
    return pooled.user().pool();
  }

  @Override
  protected boolean holdsPooledConnection() {
    return pooled.isBorrowed();
  }

  @Override
  protected void beforeWaiting() {
    hasWaited = true;
    waiters.add(this);
    pooled.user().refreshLimits();
    int most = pooled.user().limits().mostWaitingHolders();
    if (holdsPooledConnection() && hasFixedLimit() && !waiters.addHolder(this, most)) {
      session().refuseIfWaiting(this, tooManyHolders(most));
    } else {
      super.beforeWaiting();
    }
  }

  private boolean hasFixedLimit() {
    return Objects.requireNonNull(chain()).route().chain().stream()
        .anyMatch(queue -> !queue.spec().dynamic());
  }

  private static Refusal tooManyHolders(int most) {
    return new Refusal(
        Reason.QUERY_QUEUE_FULL,
        ("the statement would wait while it holds a pooled connection, and only %d may do so, which"
                + " is half of the pool. Nothing was executed. Try later, run it first on a new"
                + " connection, or raise the pool's size or the queue's limit.")
            .formatted(most));
  }

  @Override
  protected long timeout() {
    return Math.min(super.timeout(), poolTimeout());
  }

  @Override
  protected String timeoutOption() {
    return poolTimeout() < super.timeout()
        ? "the rule's queueTimeout (unset, it is the pool's connection timeout)"
        : super.timeoutOption();
  }

  /**
   * The pool's timeout stands in for one that the policy doesn't set, and bounds only a wait. A
   * dynamic limit must not fail a caller whom the bare pool would have served already.
   */
  private long poolTimeout() {
    Chain chain = chain();
    boolean applies =
        chain != null
            && chain.route().queueTimeout() == null
            && !isStoppable()
            && (!holdsPooledConnection() || hasFixedLimit());
    return applies ? pooled.user().limits().timeout() : Nanos.FOREVER;
  }
}
