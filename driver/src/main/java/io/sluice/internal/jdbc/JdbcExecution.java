package io.sluice.internal.jdbc;

import io.sluice.internal.flow.Deadline;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.ScopeFrame;
import io.sluice.internal.session.Execution;
import io.sluice.internal.session.Session.Outcome;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Nanos;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The one path by which anything reaches the database, and the results that it leaves open. A
 * session refers to it, so it must not refer to a wrapper.
 */
sealed class JdbcExecution extends Execution permits DataSourceExecution {
  /** A call of the real driver. */
  interface Work<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  private final Caller.Origin origin;
  private final @Nullable Deadline deadline;
  private final @Nullable Statement real;
  private final int timeoutSeconds;

  /** The number of the current result, counted in calls of {@code getMoreResults}. */
  private int position;

  private boolean currentOpen;
  private @Nullable ResultSet replaced;

  /** Earlier results that were kept open. */
  private @Nullable Set<Integer> kept;

  JdbcExecution(
      SluiceConnection connection,
      SqlFacts sql,
      Caller.Origin origin,
      @Nullable Chain chain,
      @Nullable Statement real,
      int timeoutSeconds)
      throws Refusal {
    super(connection.session(), sql, chain);
    deadline = chain == null ? null : ScopeFrame.deadlineOf(sql);
    this.origin = origin;
    this.real = real;
    this.timeoutSeconds = timeoutSeconds;
  }

  /** Routes the SQL, unless it is free. */
  static JdbcExecution of(
      SluiceConnection connection, SqlFacts sql, @Nullable Statement real, int timeoutSeconds)
      throws SQLException {
    try {
      if (connection instanceof DataSourceConnection pooled) {
        return DataSourceExecution.create(pooled, sql, real, timeoutSeconds);
      }
      Caller.Origin origin = connection.caller().origin();
      Chain chain = sql.isFree() || connection.isGovernedOutside() ? null : origin.chain(sql);
      return new JdbcExecution(connection, sql, origin, chain, real, timeoutSeconds);
    } catch (Refusal refusal) {
      throw Refusals.toSql(refusal);
    }
  }

  /**
   * Waits for its turn and does the work.
   *
   * @param query whether the work returns a result; {@code true} from it always means one
   */
  <T extends @Nullable Object> T run(SluiceConnection connection, boolean query, Work<T> work)
      throws SQLException {
    try {
      begin();
    } catch (Refusal refusal) {
      throw Refusals.toSql(refusal);
    }
    Outcome outcome = Outcome.FAILED;
    long nanos = -1;
    try {
      checkNotStopped();
      long start = isSampled() ? System.nanoTime() : 0;
      T value = work.run();
      nanos = isSampled() ? System.nanoTime() - start : -1;
      currentOpen = query ? value != null : value instanceof Boolean hasResult && hasResult;
      outcome = currentOpen ? Outcome.RESULT : Outcome.DONE;
      return value;
    } catch (Refusal | SQLException e) {
      outcome = e instanceof Refusal ? Outcome.NOT_RUN : Outcome.FAILED;
      throw failure(connection, e);
    } finally {
      session().end(this, outcome, nanos);
    }
  }

  /** Returns when it may go to the database. */
  void begin() throws Refusal, SQLException {
    session().begin(this);
  }

  /** The real driver's exception, as it is, unless Sluice brought it about. */
  SQLException failure(SluiceConnection connection, Exception e) {
    if (!(e instanceof SQLException drivers)) {
      return Refusals.toSql((Refusal) e);
    }
    connection.failed(drivers);
    Refusal stop = stopped();
    return stop == null ? drivers : Refusals.toSql(stop, drivers);
  }

  /** Moves a result, under the admission. */
  boolean fetch(SluiceConnection connection, Work<Boolean> move) throws SQLException {
    try {
      beginFetch();
      return move.run();
    } catch (Refusal | SQLException e) {
      throw failure(connection, e);
    } finally {
      endFetch();
    }
  }

  /** Its statement has a result open, which is null if Sluice can't close it. */
  void replaces(@Nullable ResultSet result) {
    replaced = result;
    if (result == null) {
      markReplacesOpenResult();
    }
  }

  /** The real driver would close it only after the wait, and until then keep its locks unseen. */
  @Override
  protected void beforeWaiting() {
    if (origin.noteFirstWait()) {
      PoolWarning.check(origin.engine());
    }
    try (ResultSet result = replaced) {
      replaced = null;
    } catch (SQLException | RuntimeException e) {
      // The execution will meet the same trouble, and report it.
    }
  }

  boolean hasOpenResult() {
    return !isOver() && (currentOpen || kept != null);
  }

  int position() {
    return position;
  }

  void resultEnded(int result) {
    if (result == position) {
      currentOpen = false;
    } else if (kept != null) {
      kept.remove(result);
    }
    finishIfAllEnded();
  }

  /** Does what {@code getMoreResults} does to the results before the next. */
  boolean moreResults(SluiceConnection connection, int mode, Work<Boolean> work)
      throws SQLException {
    boolean more = false;
    try {
      more = fetch(connection, work);
    } finally {
      if (mode == Statement.CLOSE_ALL_RESULTS) {
        kept = null;
      } else if (mode == Statement.KEEP_CURRENT_RESULT && currentOpen) {
        kept = kept == null ? new HashSet<>() : kept;
        kept.add(position);
      }
      position++;
      currentOpen = more;
      finishIfAllEnded();
    }
    if (more && isOver()) {
      try {
        session().reopen(this);
      } catch (Refusal refusal) {
        throw Refusals.toSql(refusal);
      }
    }
    return more;
  }

  private void finishIfAllEnded() {
    if (!currentOpen && (kept == null || kept.isEmpty())) {
      session().finish(this);
    }
  }

  @Override
  protected void cancelInDatabase() throws SQLException {
    if (real == null) {
      return;
    }
    real.cancel();
    if (currentOpen) {
      // While pgjdbc fetches, only its connection can cancel.
      try {
        Connection vendors = real.getConnection().unwrap(Connection.class);
        Wrappers.invoke(vendors.getClass(), vendors, "cancelQuery", new Class<?>[0]);
      } catch (SQLFeatureNotSupportedException otherDriver) {
        // The statement's cancel is all that there is.
      }
    }
  }

  @Override
  public Chain route() throws Refusal {
    return origin.chain(sql());
  }

  @Override
  protected @Nullable Deadline deadline() {
    return deadline;
  }

  @Override
  protected long timeout() {
    return timeoutSeconds <= 0 ? Nanos.FOREVER : TimeUnit.SECONDS.toNanos(timeoutSeconds);
  }

  @Override
  protected List<Thread> parentThreads() {
    return ScopeFrame.parentThreads();
  }
}
