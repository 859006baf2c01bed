package io.sluice.internal.session;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SchedulerLock;
import io.sluice.internal.session.ThreadHolds.Hold;
import io.sluice.internal.sql.LockEffect;
import io.sluice.internal.sql.TransactionEffect;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One connection's admission.
 *
 * <p>An admission for each statement deadlocks: the statements that have the slots wait for a row
 * lock, whose owner waits for a slot. So the admission belongs to the connection, from its first
 * statement until it has no executing statement, open result or open transaction. Each further rule
 * answers a way in which that could go wrong:
 *
 * <ul>
 *   <li>A busy connection would keep its slot for ever, so after {@code idleTimeout} its next
 *       statement trades the admission in and queues.
 *   <li>Trading while it holds locks would bring the deadlock back, so a pinned session never
 *       trades or waits. It overdraws.
 *   <li>An abandoned result would keep its slot for ever, so {@link Watch} takes idle admissions
 *       back. What goes on afterwards overdraws.
 *   <li>Readers hold locks too, so {@link Watch} lets them overdraw a queue that has stalled.
 *   <li>A thread with two connections would wait for itself, so {@link Gate} lets it overdraw.
 * </ul>
 *
 * <p>All state is guarded by the scheduler's lock. Public methods take it; the others expect it. A
 * session must not refer to its connection's wrapper, or that could never be collected.
 */
public final class Session {
  private final Sessions sessions;
  private final Scheduler scheduler;
  private final SchedulerLock lock;
  final Gate gate;
  final Admission admission;
  final Transaction transaction;

  /** The call that executed or fetched last under the admission. */
  @Nullable Call current;

  /** Calls that still executed, on other threads, when a later one became the current one. */
  @Nullable List<Call> overlapped;

  int executing;
  private int openResults;

  /** The open results that keep the admission: all but those untouched since it was taken back. */
  private int liveResults;

  private int era;
  private boolean closed;

  /** Not guarded: a race only repeats a check. */
  private boolean hasWaited;

  /** The chain of an admission that is kept until the session closes, and never traded. */
  private @Nullable Chain kept;

  long admittedAt;

  /** The id of the call that opened what it has open, which orders transactions by age. */
  long openedBy;

  // What the sweep knows of it.
  boolean listed;
  boolean used;
  long idleSince;

  /** Requests to stop one of its calls that are on their way to the database. */
  int interrupts;

  private final ThreadHolds.Booking booking = new ThreadHolds.Booking();

  Session(Sessions sessions, boolean autoCommit) {
    this.sessions = sessions;
    scheduler = sessions.scheduler;
    lock = scheduler.lock();
    gate = new Gate(this, sessions);
    admission = new Admission(gate);
    transaction = new Transaction(autoCommit);
  }

  /** How an execution ended. */
  public enum Outcome {
    DONE,
    RESULT,
    FAILED,
    /** It was stopped between its admission and the real driver. */
    NOT_RUN
  }

  /** Returns when the call may execute. Unless this throws, {@link #end} must follow. */
  public void begin(Call call) throws Refusal {
    boolean started;
    lock.lock();
    try {
      started = enter(call);
    } finally {
      lock.unlock();
    }
    if (!started) {
      if (!hasWaited) {
        hasWaited = true;
        sessions.poolWarning.check();
      }
      call.beforeWaiting();
      gate.await(call);
    }
  }

  /** Starts the call and says so, or leaves it waiting. */
  boolean enter(Call call) throws Refusal {
    sessions.interrupts.await(this);
    if (call.chain == null || closed) {
      // On a closed connection the real driver has the right exception.
      call.chain = null;
      call.timed = isCommit(call) && admission.wantsSample();
      executing++;
      call.state(Call.EXECUTING);
      return true;
    }
    call.checkNotStopped();
    sessions.watch.add(this);
    call.id = call.id == 0 ? sessions.nextId() : call.id;
    Chain chain = sessions.check(call);
    chain = kept == null ? chain : keptOr(chain);
    if (admission.isWaiting()) {
      gate.follow(call, chain);
      return false;
    }
    Hold own = holdBy(Thread.currentThread());
    if (admission.isHeld() && !runsUnderAdmission(chain)) {
      release();
    }
    if (!admission.isHeld()) {
      if (!gate.admit(call, chain, own)) {
        return false;
      }
      admittedAt = scheduler.now();
    }
    start(call);
    return true;
  }

  /** A commit is free, but its time in the database says as much about load as any statement's. */
  private static boolean isCommit(Call call) {
    return call.sql.transactionEffect() == TransactionEffect.END;
  }

  /** A policy that has come to queue by SQL ends the keeping, and each statement has its chain. */
  private Chain keptOr(Chain own) {
    boolean keeps = kept != null && scheduler.policy().ruleThatQueuesBySql() == null;
    kept = keeps ? scheduler.current(Objects.requireNonNull(kept), null) : null;
    return kept == null ? own : kept;
  }

  private boolean runsUnderAdmission(Chain chain) {
    if (kept != null) {
      return true;
    }
    Chain held = admission.chain();
    boolean same = held != null && held.hasSameQueues(chain);
    if (transaction.isPinned() || executing > 0) {
      if (!same) {
        scheduler.extend(admission, chain);
      }
      return true;
    }
    return same && scheduler.now() - admittedAt < sessions.idleTimeout;
  }

  /** The admission is held, and the call goes to the database. */
  void start(Call call) {
    if (!booking.unfinished) {
      openedBy = call.id;
    }
    executing++;
    used = true;
    transaction.starting(call.sql);
    call.timed = admission.wantsSample();
    call.startedAt = Deadlines.applyTo(call) ? scheduler.readClock() : scheduler.now();
    makeCurrent(call);
    call.state(Call.EXECUTING);
    book();
  }

  /**
   * The real driver has returned or thrown.
   *
   * @param nanos its time in the database if it {@linkplain Call#isTimed is timed}, or negative
   */
  public void end(Call call, Outcome outcome, long nanos) {
    long fingerprint = nanos < 0 ? 0 : call.sql.fingerprint();
    lock.lock();
    try {
      sessions.interrupts.await(this);
      executing--;
      boolean failed = outcome == Outcome.FAILED || outcome == Outcome.NOT_RUN;
      if (outcome != Outcome.NOT_RUN) {
        transaction.ended(call.sql, failed);
      }
      if (!failed && call.sql.lockEffect() != LockEffect.NONE) {
        transaction.countLocks(call.sql);
        if (!closed) {
          holdBy(Thread.currentThread());
        }
      }
      if (call.chain != null || isCommit(call)) {
        used = true;
        admission.ended(fingerprint, nanos);
        if (overlapped != null) {
          overlapped.remove(call);
        }
      }
      if (call.trouble != null && !failed && !call.sql.isPlainRead()) {
        // The stop came too late: the write is done, and must not be reported as failed.
        call.trouble.stop = null;
      }
      if (outcome == Outcome.RESULT && call.chain != null && !call.discarded) {
        openResult(call);
      } else {
        call.state(Call.OVER);
      }
      settle();
    } finally {
      lock.unlock();
    }
  }

  private void openResult(Call call) {
    openResults++;
    enliven(call);
    call.state(Call.RESULT_OPEN);
    if (current == call && call.stopped() == null) {
      call.fetcher(Thread.currentThread());
    }
  }

  /** The call's results have all ended, or its statement is closed or run again. */
  public void finish(Call call) {
    if (call.isOver()) {
      return;
    }
    lock.lock();
    try {
      sessions.interrupts.await(this);
      call.discarded = true;
      if (call.isWaiting()) {
        gate.giveUp(call, Messages.cancelled("its statement was closed"));
      } else if (call.state() == Call.RESULT_OPEN) {
        openResults--;
        liveResults -= call.era == era ? 1 : 0;
        call.era = -1;
        call.fetcher(null);
        call.state(Call.OVER);
        settle();
      }
    } finally {
      lock.unlock();
    }
  }

  /** A call that was over has turned out to have another result. */
  public void reopen(Call call) {
    lock.lock();
    try {
      if (call.isOver() && call.chain != null && !closed) {
        openResult(call);
        goOn(call);
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * A fetch that can't go ahead unnoticed: by another thread, or of a result that lost its slot.
   */
  void resume(Call call) throws Refusal {
    if (call.isOver() && call.stopped() == null) {
      return;
    }
    lock.lock();
    try {
      Refusal stop = call.stopped();
      if (stop != null) {
        throw stop;
      }
      if (call.state() == Call.RESULT_OPEN && !closed) {
        goOn(call);
      }
    } finally {
      lock.unlock();
    }
  }

  private void goOn(Call call) {
    if (admission.isWaiting() || call.chain == null) {
      return;
    }
    sessions.watch.add(this);
    holdBy(Thread.currentThread());
    if (!admission.isHeld()) {
      Chain chain = keptOr(scheduler.current(call.chain, call.sql));
      gate.overdraw(chain, false);
      admittedAt = scheduler.now();
    }
    used = true;
    enliven(call);
    makeCurrent(call);
    call.fetcher(Thread.currentThread());
    book();
  }

  /** The caller cancels. Says whether that ended a wait; anything else is for the real driver. */
  public boolean cancel(Call call) {
    lock.lock();
    try {
      if (call.isWaiting()) {
        gate.giveUp(call, Messages.cancelled("Statement.cancel was called"));
        return true;
      }
      if (call.state() == Call.NEW || call.state() == Call.EXECUTING) {
        call.trouble().cancelled = true;
        call.trouble().nextInterrupt = scheduler.readClock() + Scheduler.TICK;
      }
      return false;
    } finally {
      lock.unlock();
    }
  }

  /** Ends whatever waits on this connection, and says whether anything did. */
  public boolean cancelWaits(String cause) {
    lock.lock();
    try {
      return gate.giveUpAll(cause);
    } finally {
      lock.unlock();
    }
  }

  /** Where the call stands while it waits; afterwards what its caller should know, if anything. */
  public @Nullable String warning(Call call) {
    if (!call.isWaiting() && call.trouble == null) {
      return null;
    }
    lock.lock();
    try {
      return call.isWaiting() ? Messages.waiting(call, sessions) : call.trouble().warning;
    } finally {
      lock.unlock();
    }
  }

  public void clearWarning(Call call) {
    Trouble trouble = call.trouble;
    if (trouble != null) {
      trouble.warning = null;
    }
  }

  /** Ends a call that has begun and runs nothing, and keeps its admission until the close. */
  public void keep(Call call) {
    lock.lock();
    try {
      kept = call.chain;
      executing--;
      call.state(Call.OVER);
    } finally {
      lock.unlock();
    }
  }

  /** For the thread that uses the connection, which is the only one to change it. */
  public boolean autoCommit() {
    return transaction.autoCommit();
  }

  public void setAutoCommit(boolean on) {
    lock.lock();
    try {
      transaction.setAutoCommit(on);
      settle();
    } finally {
      lock.unlock();
    }
  }

  /** The transaction is over, though no call said so. */
  public void transactionEnded() {
    lock.lock();
    try {
      transaction.end();
      settle();
    } finally {
      lock.unlock();
    }
  }

  /** Gives the admission back whatever is open, as if it had been idle for too long. */
  public void giveBack() {
    lock.lock();
    try {
      release();
    } finally {
      lock.unlock();
    }
  }

  /** An attempt at a session lock has answered that it did not get it. */
  public void lockNotTaken() {
    lock.lock();
    try {
      transaction.dropLock();
      book();
    } finally {
      lock.unlock();
    }
  }

  public void close() {
    lock.lock();
    try {
      closed = true;
      gate.giveUpAll("its connection was closed");
      release();
      sessions.holds.detach(booking);
      sessions.watch.closed(this);
    } finally {
      lock.unlock();
    }
  }

  /** Whether it has anything open in the database that may hold locks. */
  boolean isUnfinished() {
    return openResults > 0
        || transaction.isOpen()
        || transaction.isPinned()
        || transaction.mayBeNested();
  }

  private void settle() {
    if (executing == 0 && liveResults == 0 && !transaction.isOpen() && kept == null) {
      release();
    } else {
      book();
    }
  }

  private void enliven(Call call) {
    if (call.era != era) {
      call.era = era;
      liveResults++;
    }
  }

  /** A result that was forgotten would otherwise keep the slot of every later statement too. */
  void takeBack() {
    era = (era + 1) & Integer.MAX_VALUE;
    liveResults = 0;
    release();
  }

  void release() {
    if (admission.isHeld()) {
      if (current != null) {
        current.fetcher(null);
        current = null;
      }
      scheduler.release(admission);
      book();
      gate.repay();
    } else {
      book();
    }
  }

  private void makeCurrent(Call call) {
    Call previous = current;
    if (previous != null && previous != call) {
      previous.fetcher(null);
      if (previous.state() == Call.EXECUTING) {
        overlapped = overlapped == null ? new ArrayList<>(1) : overlapped;
        overlapped.add(previous);
      }
    }
    current = call;
  }

  /** The calls that execute under the admission, or else the one that did so last. */
  List<Call> calls() {
    if (current == null) {
      return List.of();
    }
    if (overlapped == null || overlapped.isEmpty()) {
      return List.of(current);
    }
    List<Call> calls = new ArrayList<>(overlapped);
    calls.add(current);
    return calls;
  }

  private Hold holdBy(Thread thread) {
    Hold hold = booking.hold;
    if (hold == null || hold.thread != thread) {
      hold = sessions.holds.move(booking, thread);
      book();
    }
    return hold;
  }

  /** Brings its thread's counts up to date. */
  private void book() {
    booking.set(admission.isHeld() && admission.hasSlots(), isUnfinished());
  }
}
