package io.sluice.internal.session;

import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.sql.SqlFacts;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a statement, from its arrival to the end of its last result. It is never used
 * twice, so a cancel that comes late finds it over and cannot reach the next statement.
 *
 * <p>Its fields are written under the scheduler's lock. The few that are read without it go through
 * handles, because a volatile write would cost a fence for each statement and each row.
 */
public abstract class Call {
  static final int NEW = 0;
  static final int WAITING = 1;
  static final int EXECUTING = 2;
  static final int RESULT_OPEN = 3;
  static final int OVER = 4;

  private static final int QUIET = 0;
  private static final int FETCHED = 1;
  private static final int FETCHING = 2;

  private static final VarHandle STATE;
  private static final VarHandle FETCHER;
  private static final VarHandle ACTIVITY;

  static {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      STATE = lookup.findVarHandle(Call.class, "state", int.class);
      FETCHER = lookup.findVarHandle(Call.class, "fetcher", Thread.class);
      ACTIVITY = lookup.findVarHandle(Call.class, "activity", int.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  final Session session;
  final SqlFacts sql;

  /** Null if the call is free. */
  @Nullable Chain chain;

  long id;
  long startedAt;
  boolean timed;

  /** Its statement was closed while it executed, so whatever it returns is not open. */
  boolean discarded;

  /** Its statement had a result open that the real driver closes only when it executes again. */
  boolean besideResult;

  /** The session's count of take-backs when its result last held the admission; -1 if never. */
  int era = -1;

  /** What only a call that waits, has a deadline or is stopped needs. */
  @Nullable Trouble trouble;

  @SuppressWarnings("UnusedVariable") // Through STATE.
  private int state;

  /** The thread that may fetch without telling the session; null if any fetch must. */
  @SuppressWarnings("UnusedVariable") // Through FETCHER.
  private @Nullable Thread fetcher;

  @SuppressWarnings("UnusedVariable") // Through ACTIVITY.
  private int activity;

  /**
   * @param chain null for a free call
   */
  protected Call(Session session, SqlFacts sql, @Nullable Chain chain) {
    this.session = session;
    this.sql = sql;
    this.chain = chain;
  }

  /** Asks the database to stop this call. It may block, and is never called under the lock. */
  protected abstract void interrupt() throws Exception;

  /** The caller's limit on waiting and executing together, in nanoseconds. */
  protected abstract long timeout();

  /** What to raise, if {@link #timeout} ends its wait. */
  protected String timeoutOption() {
    return "the caller's own timeout";
  }

  /** Called on its own thread, without the lock, once it is in line. It must not throw. */
  protected void beforeWaiting() {}

  /** The threads that lend their holds to the current one, outermost last. */
  protected abstract List<Thread> lenders();

  /** Says, before it begins, that the result which it replaces may still hold locks. */
  public final void replacesOpenResult() {
    besideResult = true;
  }

  public final Session session() {
    return session;
  }

  public final SqlFacts sql() {
    return sql;
  }

  /** Null if the call is free. */
  public final @Nullable Chain chain() {
    return chain;
  }

  public final boolean isWaiting() {
    return state() == WAITING;
  }

  public final boolean isOver() {
    return state() == OVER;
  }

  /** A write that has returned is done, and must not be reported as failed. */
  public final boolean isStoppable() {
    return state() == EXECUTING || (state() == RESULT_OPEN && sql.isPlainRead());
  }

  /** Whether the caller should pass its time in the database to {@link Session#end}. */
  public final boolean isTimed() {
    return timed;
  }

  /** Why Sluice stopped it, if it did: a failure of the real driver is then due to this. */
  public final @Nullable Refusal stopped() {
    Trouble seen = trouble;
    return seen == null ? null : seen.stop;
  }

  /** Throws if it was cancelled after its admission, when the real driver would not yet notice. */
  public final void checkNotStopped() throws Refusal {
    Trouble seen = trouble;
    if (seen != null) {
      seen.check();
    }
  }

  /** Call before each move of one of its results. This is on the path of every row. */
  public final void beginFetch() throws Refusal {
    if (FETCHER.getOpaque(this) != Thread.currentThread()) {
      session.resume(this);
    }
    ACTIVITY.setOpaque(this, FETCHING);
  }

  public final void endFetch() {
    ACTIVITY.setOpaque(this, FETCHED);
  }

  final int state() {
    return (int) STATE.getAcquire(this);
  }

  final void state(int newState) {
    STATE.setRelease(this, newState);
  }

  final void fetcher(@Nullable Thread thread) {
    FETCHER.setOpaque(this, thread);
  }

  final boolean isInDriver() {
    return state() == EXECUTING || (int) ACTIVITY.getOpaque(this) == FETCHING;
  }

  /** Whether it has fetched since the last {@link #pollFetched}, or does so now. */
  final boolean hasFetched() {
    return (int) ACTIVITY.getOpaque(this) != QUIET;
  }

  final boolean pollFetched() {
    return (int) ACTIVITY.compareAndExchange(this, FETCHED, QUIET) != QUIET;
  }

  final Trouble trouble() {
    if (trouble == null) {
      trouble = new Trouble();
    }
    return trouble;
  }
}
