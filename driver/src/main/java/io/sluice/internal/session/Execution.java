package io.sluice.internal.session;

import io.sluice.internal.flow.Deadline;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.Nanos;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement, from its arrival to the end of its last result. An execution is never
 * used twice, so a cancel that comes late finds it over and cannot reach the next statement.
 *
 * <p>Its fields are written under the scheduler's lock. The few that are used without the lock go
 * through variable handles, because a volatile write would cost a fence for each statement and row.
 */
public abstract class Execution implements Chain.Source {
  enum State {
    /** It has yet to ask for an admission, or has to ask again. */
    NEW,
    WAITING,
    EXECUTING,
    RESULT_OPEN,
    OVER
  }

  // The values of `activity`.
  private static final int QUIET = 0;
  private static final int FETCHED = 1;
  private static final int FETCHING = 2;

  private static final VarHandle STATE;
  private static final VarHandle FETCHER;
  private static final VarHandle ACTIVITY;

  static {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      STATE = lookup.findVarHandle(Execution.class, "state", State.class);
      FETCHER = lookup.findVarHandle(Execution.class, "fetcher", Thread.class);
      ACTIVITY = lookup.findVarHandle(Execution.class, "activity", int.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private final Session session;
  private final SqlFacts sql;
  private @Nullable Chain chain;
  private long id;
  private long startedAt;
  private boolean sampled;
  private boolean statementClosed;
  private boolean replacesOpenResult;
  private @Nullable String warning;

  // Most executions need none of these three.
  private @Nullable Wait wait;
  private @Nullable Stop stop;
  private @Nullable RunTimer timer;

  @SuppressWarnings("UnusedVariable") // Through STATE.
  private State state = State.NEW;

  /** The thread that may fetch without telling the session, or null if any fetch must tell it. */
  @SuppressWarnings("UnusedVariable") // Through FETCHER.
  private @Nullable Thread fetcher;

  @SuppressWarnings("UnusedVariable") // Through ACTIVITY.
  private int activity;

  /**
   * @param chain null if the statement is free, and so needs no admission
   */
  protected Execution(Session session, SqlFacts sql, @Nullable Chain chain) {
    this.session = session;
    this.sql = sql;
    this.chain = chain;
  }

  /** Asks the database to stop this execution. It may block, and never runs under the lock. */
  protected abstract void cancelInDatabase() throws Exception;

  /** Returns the caller's limit on waiting and executing together, in nanoseconds. */
  protected abstract long timeout();

  /** Returns the deadline of its scope or comment, if it has one. */
  protected @Nullable Deadline deadline() {
    return null;
  }

  /** Returns the pool behind its data source, or null if its connection is not a data source's. */
  protected @Nullable Pool pool() {
    return null;
  }

  /** Returns what a message should advise to raise, if {@link #timeout} ends the wait. */
  protected String timeoutOption() {
    return "the caller's own timeout";
  }

  /** Runs on the statement's thread, without the lock, once it is in line. It must not throw. */
  protected void beforeWaiting() {}

  /** Returns whether its connection is one that a data source has already borrowed from a pool. */
  protected boolean holdsPooledConnection() {
    return false;
  }

  /** Returns the threads on whose behalf the current thread runs a task, outermost last. */
  protected abstract List<Thread> parentThreads();

  /** Says, before it begins, that the result which it replaces may still hold locks. */
  public final void markReplacesOpenResult() {
    replacesOpenResult = true;
  }

  public final Session session() {
    return session;
  }

  public final SqlFacts sql() {
    return sql;
  }

  /** Returns its chain, or null if it is free. */
  public final @Nullable Chain chain() {
    return chain;
  }

  /** Returns the id that views show, which it gets when it first asks for an admission. */
  public final long id() {
    return id;
  }

  public final boolean isWaiting() {
    return state() == State.WAITING;
  }

  public final boolean isOver() {
    return state() == State.OVER;
  }

  /** A write that has returned is done, and must not be stopped or reported as failed. */
  public final boolean isStoppable() {
    return state() == State.EXECUTING || (state() == State.RESULT_OPEN && sql.isPlainRead());
  }

  /** Returns whether the caller should pass its time in the database to {@link Session#end}. */
  public final boolean isSampled() {
    return sampled;
  }

  /** Returns why Sluice stopped it, if it did. A failure of the real driver is then due to that. */
  public final @Nullable Refusal stopped() {
    Stop seen = stop;
    return seen == null ? null : seen.reason();
  }

  /** Throws if it was cancelled at a moment when the real driver would not notice. */
  public final void checkNotStopped() throws Refusal {
    Stop seen = stop;
    if (seen != null) {
      seen.check();
    }
  }

  /** Call this before each move of one of its results. It is on the path of every row. */
  public final void beginFetch() throws Refusal {
    if (FETCHER.getOpaque(this) != Thread.currentThread()) {
      session.resume(this);
    }
    if (timer != null) {
      timer.start();
    }
    ACTIVITY.setOpaque(this, FETCHING);
  }

  public final void endFetch() {
    ACTIVITY.setOpaque(this, FETCHED);
    if (timer != null) {
      timer.stop();
    }
  }

  public final void clearWarning() {
    warning = null;
  }

  final State state() {
    return (State) STATE.getAcquire(this);
  }

  final void moveTo(State next) {
    STATE.setRelease(this, next);
  }

  final Chain requireChain() {
    return Objects.requireNonNull(chain);
  }

  final void setChain(@Nullable Chain newChain) {
    chain = newChain;
  }

  final void setId(long newId) {
    id = newId;
  }

  /** It goes to the database. */
  final void start(boolean isSampled, CachedClock clock) {
    sampled = isSampled;
    startedAt = clock.now();
    if (chain != null && chain.maxRunTime() != Nanos.FOREVER) {
      timer = new RunTimer(clock.ticker(), chain.maxRunTime());
    }
    moveTo(State.EXECUTING);
  }

  /** The real driver has returned or thrown. */
  final void returned(boolean failed) {
    if (timer != null) {
      timer.stop();
    }
    if (stop != null && !failed && !sql.isPlainRead()) {
      // The stop came too late. The write is done, and must not be reported as failed.
      stop.withdraw();
    }
  }

  final long startedAt() {
    return startedAt;
  }

  final boolean replacesOpenResult() {
    return replacesOpenResult;
  }

  final void markStatementClosed() {
    statementClosed = true;
  }

  final boolean isStatementClosed() {
    return statementClosed;
  }

  final @Nullable String warning() {
    return warning;
  }

  final void setWarning(String text) {
    warning = text;
  }

  /** Lets one thread, or with null none, fetch without telling the session. */
  final void setFetcher(@Nullable Thread thread) {
    FETCHER.setOpaque(this, stopped() == null ? thread : null);
  }

  final boolean isInDriver() {
    return state() == State.EXECUTING || (int) ACTIVITY.getOpaque(this) == FETCHING;
  }

  /** Returns whether it has fetched since the last {@link #pollFetched}, or is fetching now. */
  final boolean hasFetched() {
    return (int) ACTIVITY.getOpaque(this) != QUIET;
  }

  final boolean pollFetched() {
    return (int) ACTIVITY.compareAndExchange(this, FETCHED, QUIET) != QUIET;
  }

  /** Returns its wait, or null if it never had to wait. */
  final @Nullable Wait waitIfAny() {
    return wait;
  }

  /** Returns its wait, which begins now if it has had none. */
  final Wait waitState(CachedClock clock) {
    if (wait == null) {
      wait = new Wait(clock.read());
    }
    return wait;
  }

  final long waited() {
    return wait == null ? 0 : wait.length();
  }

  final @Nullable Stop stopIfAny() {
    return stop;
  }

  final Stop stopState() {
    if (stop == null) {
      stop = new Stop();
    }
    return stop;
  }

  /** Returns its timer, or null if its rule has no {@code maxRunTime}. */
  final @Nullable RunTimer timer() {
    return timer;
  }
}
