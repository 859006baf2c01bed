package io.sluice.internal.jdbc;

import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Nanos;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement on a data source's connection, or the wait of that connection's checkout. */
final class DataSourceExecution extends JdbcExecution {
  private final LazyConnection pooled;
  private final Waiters waiters;
  private final @Nullable Statement statement;
  private final int timeoutSeconds;
  private boolean hasWaited;

  DataSourceExecution(
      DataSourceConnection connection,
      SqlFacts sql,
      Caller.Origin origin,
      @Nullable Chain chain,
      @Nullable Statement statement,
      int timeoutSeconds) {
    super(connection, sql, origin, chain, statement, timeoutSeconds);
    pooled = connection.pooled();
    waiters = connection.waiters();
    this.statement = statement;
    this.timeoutSeconds = timeoutSeconds;
  }

  @Override
  void begin(SluiceConnection connection) throws Refusal, SQLException {
    DataSourceConnection owner = (DataSourceConnection) connection;
    if (!owner.isCheckedOut()) {
      DataSourceExecution checkout = owner.newCheckout(sql(), timeoutSeconds);
      if (statement instanceof LazyStatement lazy) {
        lazy.waitsIn(checkout);
      }
      // A cancel that came before the statement knew of the checkout has reached only this one.
      checkNotStopped();
      owner.checkOut(checkout);
    }
    awaitAdmission();
  }

  void awaitAdmission() throws Refusal {
    try {
      session().begin(this);
    } finally {
      if (hasWaited) {
        waiters.remove(this);
      }
    }
  }

  @Override
  protected boolean holdsPooledConnection() {
    return pooled.isBorrowed();
  }

  @Override
  protected void beforeWaiting() {
    hasWaited = true;
    waiters.add(this);
    int most = pooled.login().limits().mostWaiters();
    if (holdsPooledConnection()
        && hasFixedLimit()
        && !waiters.addHolder(this, most)
        && isWaiting()) {
      pooled.login().caller().engine().sessions().stop(this, tooManyHolders(most));
    }
    super.beforeWaiting();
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

  /** The pool's timeout stands in for one that the policy doesn't set, and bounds only a wait. */
  private long poolTimeout() {
    Chain chain = chain();
    return chain == null || chain.route().queueTimeout() != null || isStoppable()
        ? Nanos.FOREVER
        : pooled.login().limits().timeout();
  }
}
