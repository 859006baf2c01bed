package io.sluice.internal.session;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SchedulerLock;
import io.sluice.internal.sql.LockEffect;
import io.sluice.internal.sql.SqlFacts;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides for how long one connection keeps its admission.
 *
 * <p>An admission for each statement would deadlock: the statements that have the slots wait for a
 * row lock, and the lock's owner waits for a slot. So the admission belongs to the connection, from
 * its first statement until it has no executing statement, open result or open transaction. Each
 * further rule answers one way in which that could go wrong:
 *
 * <ul>
 *   <li>A busy connection would keep its slot for ever. So after {@code idleTimeout}, its next
 *       statement gives the admission back and queues for another.
 *   <li>Doing that while it holds locks would bring the deadlock back. So a pinned session never
 *       waits, and overdraws where it lacks a slot.
 *   <li>An abandoned result would keep its slot for ever. So the {@link SessionMonitor} takes idle
 *       admissions back, and work that goes on afterwards overdraws.
 *   <li>Readers hold locks too. So the monitor lets them overdraw a queue that has stalled.
 *   <li>A thread with two connections could wait for itself. So it may overdraw where it would.
 * </ul>
 *
 * <p>The scheduler's lock guards all state. Public methods take it, and the others expect it. A
 * session must not refer to its connection's wrapper, or that could never be collected.
 */
public final class Session {
  /** How an execution came back from the real driver. */
  public enum Outcome {
    DONE,
    RESULT,
    FAILED,
    /** It was stopped after its admission, before it reached the real driver. */
    NOT_RUN
  }

  private enum State {
    /** It has no admission. */
    IDLE,
    /** One of its executions waits for the admission. */
    WAITING,
    ADMITTED,
    CLOSED
  }

  private final Sessions sessions;
  private final Scheduler scheduler;
  private final SchedulerLock lock;
  private final AdmissionGate gate;
  private final Admission admission;
  private final Transaction transaction;
  private final OpenExecutions open = new OpenExecutions();
  private final IdleTracker idle = new IdleTracker(this);
  private @Nullable ThreadSessions thread;

  /** Where its connection is from. It is null until the first statement that needs a slot. */
  private @Nullable Pool pool;

  private boolean closed;
  private long admittedAt;

  /** The id of the execution that opened what it has open, which orders transactions by age. */
  private long openedBy;

  /** The last execution that ended while the admission stayed, which views show in its place. */
  private @Nullable Execution lastEnded;

  /**
   * Whether the admission outlasts results and transactions, as that of a pooled connection does.
   */
  private boolean keepsAdmission;

  Session(Sessions sessions, boolean autoCommit) {
    this.sessions = sessions;
    scheduler = sessions.scheduler();
    lock = scheduler.lock();
    gate = new AdmissionGate(this, sessions);
    admission = gate.admission();
    transaction = new Transaction(autoCommit);
  }

  private State state() {
    if (closed) {
      return State.CLOSED;
    }
    return admission.isHeld() ? State.ADMITTED : admission.isWaiting() ? State.WAITING : State.IDLE;
  }

  /** Returns when the execution may go to the database. Unless this throws, call {@link #end}. */
  public void begin(Execution execution) throws Refusal {
    while (true) {
      Chain chain = execution.chain();
      if (chain != null && !chain.isRoutedBy(scheduler.policy())) {
        // Routing may parse SQL, so it comes before the lock is taken.
        chain = execution.route();
        execution.setChain(chain);
      }
      if (chain != null) {
        // The SQL remembers its fingerprint, which is then at hand under the lock.
        execution.sql().fingerprint();
      }
      lock.lock();
      try {
        sessions.canceller().awaitCancels(this);
        if (chain != null && !chain.isRoutedBy(scheduler.policy())) {
          continue;
        } else if (enter(execution, chain)) {
          return;
        }
      } finally {
        lock.unlock();
      }
      execution.beforeWaiting();
      if (gate.await(execution)) {
        return;
      }
    }
  }

  /** Returns whether the execution has started. If not, it waits. */
  private boolean enter(Execution execution, @Nullable Chain chain) throws Refusal {
    if (chain == null || closed) {
      // On a closed connection, the real driver has the right exception to throw.
      execution.setChain(null);
      open.started(execution);
      admission.account().setIdle(false, scheduler.clock());
      execution.start(false, scheduler.clock());
      return true;
    }
    execution.checkNotStopped();
    if (pool == null) {
      pool = sessions.pools().join(execution.pool());
    }
    sessions.monitor().watch(idle);
    sessions.events().arrived(execution);

    if (state() == State.WAITING) {
      gate.follow(execution, chain);
      return false;
    }
    useFromCurrentThread();
    if (state() == State.ADMITTED && runsUnderAdmission(chain)) {
      start(execution);
      return true;
    }
    Chain last = admission.chain();
    boolean countsForRates = !(transaction.isOpen() && last != null && last.hasSameQueues(chain));
    release();
    if (!gate.admit(execution, chain, countsForRates)) {
      return false;
    }
    admitted(execution);
    return true;
  }

  private boolean runsUnderAdmission(Chain chain) {

    boolean sameQueues = admission.requireChain().hasSameQueues(chain);
    if (transaction.isPinned() || open.isExecuting()) {
      if (!sameQueues) {
        scheduler.extend(admission, chain);
      }
      return true;
    }
    return sameQueues
        && (keepsAdmission || scheduler.clock().now() - admittedAt < sessions.idleTimeout());
  }

  /** The session has got a new admission, for this execution. */
  void admitted(Execution execution) {
    sessions.monitor().watch(idle);
    admittedAt = scheduler.clock().now();
    start(execution);
  }

  private void start(Execution execution) {
    if (!mayHoldLocks()) {
      openedBy = execution.id();
    }
    idle.markUsed();
    transaction.starting(execution.sql());
    open.started(execution);
    admission.account().setIdle(false, scheduler.clock());
    execution.start(admission.account().wantsStatementTime(), scheduler.clock());
  }

  /**
   * The real driver has returned or thrown.
   *
   * @param nanos its time in the database if it {@linkplain Execution#isSampled is sampled}, and
   *     otherwise negative
   */
  public void end(Execution execution, Outcome outcome, long nanos) {
    SqlFacts sql = execution.sql();

    boolean failed = outcome == Outcome.FAILED || outcome == Outcome.NOT_RUN;
    lock.lock();
    try {
      sessions.canceller().awaitCancels(this);
      open.returned();
      execution.returned(failed);
      if (outcome != Outcome.NOT_RUN) {
        transaction.ended(sql, failed);
      }
      if (!failed && sql.lockEffect() != LockEffect.NONE && !closed) {
        transaction.countLocks(sql);
        useFromCurrentThread();
      }
      if (execution.chain() != null) {
        idle.markUsed();
        admission.account().statementEnded(nanos);
      }
      if (outcome == Outcome.RESULT
          && execution.chain() != null
          && !execution.isStatementClosed()) {
        open.resultOpened(execution);
        execution.setFetcher(admission.isHeld() ? Thread.currentThread() : null);
      } else {
        close(execution);
      }
    } finally {
      lock.unlock();
    }
  }

  /** The execution's results have all ended, or its statement is closed or run again. */
  public void finish(Execution execution) {
    if (execution.isOver()) {
      return;
    }
    lock.lock();
    try {
      sessions.canceller().awaitCancels(this);
      execution.markStatementClosed();
      if (execution.isWaiting()) {
        gate.giveUp(execution, Messages.cancelled("its statement was closed"));
      } else if (execution.state() == Execution.State.RESULT_OPEN) {
        close(execution);
      }
    } finally {
      lock.unlock();
    }
  }

  private void close(Execution execution) {
    open.ended(execution);
    releaseIfUnneeded();
    if (admission.isHeld()) {
      admission.account().setIdle(!open.keepAdmission(), scheduler.clock());
      lastEnded = execution.chain() != null ? execution : lastEnded;
    }
  }

  /** An execution that was over has turned out to have another result. */
  public void reopen(Execution execution) throws Refusal {
    lock.run(
        () -> {
          if (execution.isOver() && execution.chain() != null && !closed) {
            open.resultOpened(execution);
          }
        });
    resume(execution);
  }

  /** Handles a fetch by another thread than before, or of a result that has lost its admission. */
  void resume(Execution execution) throws Refusal {
    while (execution.stopped() == null && execution.state() == Execution.State.RESULT_OPEN) {
      Chain known = execution.requireChain();
      Chain chain = known.isRoutedBy(scheduler.policy()) ? known : execution.route();
      if (lock.get(() -> tryResume(execution, chain))) {
        break;
      }
    }
    Refusal stop = execution.stopped();
    if (stop != null) {
      throw stop;
    }
  }

  private boolean tryResume(Execution execution, Chain chain) {
    if (!chain.isRoutedBy(scheduler.policy())) {
      return false;
    }
    if (execution.state() != Execution.State.RESULT_OPEN || state() == State.WAITING || closed) {
      return true;
    }
    sessions.monitor().watch(idle);
    useFromCurrentThread();
    if (state() == State.IDLE) {
      gate.overdraw(execution, chain);
      admittedAt = scheduler.clock().now();
    }
    idle.markUsed();
    open.resumed(execution);
    return true;
  }

  /**
   * The caller cancels. Returns whether that ended a wait; anything else is for the real driver.
   */
  public boolean cancel(Execution execution) {
    return lock.get(() -> sessions.canceller().cancelForCaller(execution));
  }

  /** Ends whatever waits on this connection, and returns whether anything did. */
  public boolean cancelWaits(String cause) {
    return lock.get(() -> gate.giveUpAll(cause));
  }

  /**
   * Returns where the execution stands while it waits, and afterwards any warning for its caller.
   */
  public @Nullable String warning(Execution execution) {
    String waiting = execution.isWaiting() ? sessions.views().describeWait(execution) : null;
    return waiting != null ? waiting : execution.warning();
  }

  /** Makes each admission outlast results and transactions. Call this before any execution. */
  public void keepAdmissionUntilClose() {
    keepsAdmission = true;
  }

  /**
   * Undoes the {@link #begin} of a connection's first execution, except that the admission stays.
   * The execution may begin again.
   */
  public void postpone(Execution execution) {
    lock.run(
        () -> {
          open.returned();
          transaction.end();
          close(execution);
          execution.moveTo(Execution.State.NEW);
        });
  }

  /** Ends an execution's wait with the refusal, unless the wait is over already. */
  public void refuseIfWaiting(Execution execution, Refusal refusal) {
    lock.run(
        () -> {
          if (execution.isWaiting()) {
            gate.giveUp(execution, refusal);
          }
        });
  }

  /** Only the thread that uses the connection changes this, and so it may ask without the lock. */
  public boolean autoCommit() {
    return transaction.autoCommit();
  }

  public void setAutoCommit(boolean on) {
    lock.run(
        () -> {
          transaction.setAutoCommit(on);
          releaseIfUnneeded();
        });
  }

  /** The transaction is over, though no execution said so. */
  public void transactionEnded() {
    lock.run(
        () -> {
          transaction.end();
          releaseIfUnneeded();
        });
  }

  /** Gives the admission back whatever is open, as if it had been idle for too long. */
  public void giveBack() {
    lock.run(this::takeBack);
  }

  /** An attempt at a session lock has answered that it did not get the lock. */
  public void lockNotTaken() {
    lock.run(transaction::dropLock);
  }

  public void close() {
    lock.lock();
    try {
      gate.giveUpAll("its connection was closed");
      closed = true;
      release();
      sessions.leave(thread, this);
      thread = null;
      sessions.monitor().forget(idle);
      if (pool != null) {
        sessions.pools().leave(pool);
        pool = null;
      }
    } finally {
      lock.unlock();
    }
  }

  void takeBack() {
    open.dropResults();
    release();
  }

  private void releaseIfUnneeded() {
    if (!open.keepAdmission() && !transaction.isOpen() && !keepsAdmission) {
      release();
    }
  }

  private void release() {
    if (admission.isHeld()) {
      open.watchFetches();
      lastEnded = null;
      gate.release();
    }
  }

  /** The holder of an admission is the thread that last executed or fetched under it. */
  private void useFromCurrentThread() {
    if (thread == null || thread.thread() != Thread.currentThread()) {
      sessions.leave(thread, this);
      thread = sessions.join(Thread.currentThread(), this);
      open.watchFetches();
    }
  }

  /** Returns whether it has anything open in the database that may hold locks. */
  boolean mayHoldLocks() {
    return open.hasResults()
        || transaction.isOpen()
        || transaction.isPinned()
        || transaction.mayBeNested();
  }

  boolean isPinned() {
    return transaction.isPinned();
  }

  long openedBy() {
    return openedBy;
  }

  Admission admission() {
    return admission;
  }

  AdmissionGate gate() {
    return gate;
  }

  OpenExecutions open() {
    return open;
  }

  @Nullable Execution lastEnded() {
    return lastEnded;
  }

  ThreadSessions thread() {
    return Objects.requireNonNull(thread);
  }
}
