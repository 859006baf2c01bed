package io.sluice.internal.session;

import io.sluice.SluiceListener;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Counter;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.session.ThreadHolds.Hold;
import io.sluice.internal.sql.SqlFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a session that has no admission gets one: at once, by overdraft, after a wait, or not at all.
 * Guarded by the scheduler's lock, but for {@link #await}.
 */
final class Gate implements Admission.Owner {
  final Session session;
  private final Sessions sessions;
  private final Scheduler scheduler;

  /** The call for which the admission waits. */
  @Nullable Call waiter;

  /** Calls of other threads that came while it waited. They try again when its wait ends. */
  private @Nullable List<Call> followers;

  /** The thread whose overdraft the admission is or, while it waits, is in line to be. */
  private @Nullable Hold lender;

  Gate(Session session, Sessions sessions) {
    this.session = session;
    this.sessions = sessions;
    scheduler = sessions.scheduler;
  }

  /** Says whether the admission is now held. If not, the call waits or has just been started. */
  boolean admit(Call call, Chain chain, Hold own) throws Refusal {
    if (!session.transaction.isPinned()) {
      scheduler.checkRoomFor(chain);
    }
    Chain last = session.admission.chain();
    boolean counted = !(session.transaction.isOpen() && last != null && last.hasSameQueues(chain));
    return scheduler.tryAdmit(session.admission, chain, counted)
        || (sessions.watch.takeBackFor(chain)
            && scheduler.tryAdmit(session.admission, chain, counted))
        || admitWithoutRoom(call, chain, counted, own);
  }

  private boolean admitWithoutRoom(Call call, Chain chain, boolean counted, Hold own)
      throws Refusal {
    if (session.transaction.isPinned()) {
      overdraw(chain, counted);
      return true;
    }
    Hold holder = sessions.holds.holder(own, call.lenders());
    boolean mayBorrow = holder != null && holder.overdrafts < ThreadHolds.MAX_OVERDRAFTS;
    QueueInstance busy = scheduler.firstBusy(chain, counted);
    boolean denied = busy != null && chain.queueTimeout() < 0;
    QueueInstance refusing = denied ? busy : scheduler.firstFull(chain, counted, mayBorrow);
    if (!scheduler.policy().enforce()) {
      if (refusing != null) {
        refusing.count(Counter.WOULD_REFUSE);
        Reason reason = denied ? Reason.ADMISSION_DENIED : Reason.QUERY_QUEUE_FULL;
        sessions.tell(SluiceListener.Kind.WOULD_REFUSE, call, refusing, reason.name());
      } else if (busy != null && !mayBorrow) {
        busy.count(Counter.WOULD_WAIT);
        sessions.tell(SluiceListener.Kind.WOULD_WAIT, call, busy, "");
      }
      scheduler.waveThrough(session.admission, chain, counted);
      return true;
    }
    if (refusing != null) {
      refusing.count(Counter.REFUSED);
      throw sessions.refuse(
          call,
          refusing,
          denied ? Messages.denied(refusing, sessions) : Messages.full(refusing, chain, sessions));
    }
    // Only the store can tell if there is room. What follows if not is left to `blocked`.
    boolean asks = busy == null && scheduler.hasStore();
    if (holder != null && mayBorrow && !asks) {
      QueueInstance overdrawn = scheduler.overdraw(session.admission, chain, counted);
      if (overdrawn != null) {
        borrow(holder, call, overdrawn);
      }
      return true;
    }
    startWaiting(call, chain, asks);
    waiter = call;
    if (holder != null) {
      lender = holder;
      holder.addBorrower(session);
    }
    if (call.besideResult || sessions.holds.mayHoldLocks(own, call.lenders())) {
      call.trouble().limitWait(sessions.transactionQueueTimeout, "transactionQueueTimeout");
      sessions.watch.lockHolders.add(session);
    }
    if (busy != null) {
      queued(call, busy);
    }
    scheduler.enqueue(session.admission, chain, counted);
    return false;
  }

  private void queued(Call call, QueueInstance at) {
    call.trouble().queuedAt = at;
    sessions.tell(SluiceListener.Kind.QUEUED, call, at, "");
  }

  void overdraw(Chain chain, boolean counted) {
    if (scheduler.policy().enforce()) {
      sessions.watch.takeBackFor(chain);
      scheduler.overdraw(session.admission, chain, counted);
    } else {
      scheduler.waveThrough(session.admission, chain, counted);
    }
  }

  private void borrow(Hold holder, Call call, QueueInstance overdrawn) {
    lender = holder;
    holder.overdrafts++;
    call.trouble().warning = Messages.overdraft(overdrawn);
  }

  /** The admission is given back. If it was a thread's overdraft, its next task gets that. */
  void repay() {
    Hold holder = lender;
    if (holder == null) {
      return;
    }
    lender = null;
    holder.overdrafts--;
    Session next = holder.nextBorrower();
    if (next != null) {
      next.gate.stopWaitingAndBorrow(holder);
    }
  }

  private void stopWaitingAndBorrow(Hold holder) {
    Call call = Objects.requireNonNull(waiter);
    QueueInstance overdrawn = session.admission.waitingAt();
    scheduler.grantNow(session.admission, true);
    borrow(holder, call, overdrawn);
  }

  /** A connection has one admission, so a second thread's call waits for the first's. */
  void follow(Call call, Chain chain) {
    startWaiting(call, chain, false);
    followers = followers == null ? new ArrayList<>(1) : followers;
    followers.add(call);
  }

  private void startWaiting(Call call, Chain chain, boolean asks) {
    Trouble trouble = call.trouble();
    if (trouble.waiter == null) {
      trouble.waiter = Thread.currentThread();
      trouble.arrivedAt = scheduler.readClock();
    }
    if (!asks || chain.queueTimeout() >= 0) {
      trouble.limitWait(Math.max(0, chain.queueTimeout()), Messages.timeoutOption(chain));
    }
    trouble.limitWait(call.timeout(), call.timeoutOption());
    call.state(Call.WAITING);
  }

  /** Parks, without the lock, until the call has been started or its wait has ended otherwise. */
  void await(Call call) throws Refusal {
    Trouble trouble = call.trouble();
    while (call.state() != Call.EXECUTING) {
      if (call.isWaiting()) {
        scheduler.ticker().parkUntil(this, trouble.arrivedAt + trouble.waitLimit);
      }
      if (call.state() != Call.EXECUTING) {
        scheduler.lock().lock();
        try {
          reconsider(call, trouble);
        } finally {
          scheduler.lock().unlock();
        }
      }
    }
  }

  private void reconsider(Call call, Trouble trouble) throws Refusal {
    if (call.isWaiting()) {
      if (Thread.currentThread().isInterrupted()) {
        giveUp(call, Messages.cancelled("its thread was interrupted"));
      } else if (trouble.retry) {
        trouble.retry = false;
        call.state(Call.NEW);
        session.enter(call);
      } else if (scheduler.readClock() - trouble.arrivedAt >= trouble.waitLimit) {
        giveUp(call, Messages.timedOut(call, sessions));
      }
    }
    if (call.isOver()) {
      trouble.check();
    }
  }

  /** Ends a call's wait, with nothing left behind. */
  void giveUp(Call call, Refusal refusal) {
    if (call == waiter) {
      session
          .admission
          .waitingAt()
          .count(refusal.reason() == Reason.QUEUE_TIMEOUT ? Counter.TIMED_OUT : Counter.CANCELLED);
      scheduler.release(session.admission);
      refused(refusal);
    } else {
      if (followers != null) {
        followers.remove(call);
      }
      fail(call, refusal);
    }
  }

  boolean giveUpAll(String cause) {
    while (followers != null && !followers.isEmpty()) {
      giveUp(followers.get(0), Messages.cancelled(cause));
    }
    if (waiter == null) {
      return false;
    }
    giveUp(waiter, Messages.cancelled(cause));
    return true;
  }

  @Override
  public @Nullable SqlFacts waitingSql() {
    // What waits for a whole connection has no text, and is routed without one.
    return waiter == null || waiter.sql.isFree() ? null : waiter.sql;
  }

  @Override
  public void rerouted(Chain chain) {
    Objects.requireNonNull(waiter).chain = chain;
  }

  @Override
  public void granted() {
    Call call = endWait();
    Trouble trouble = call.trouble();
    trouble.waited = scheduler.now() - trouble.arrivedAt;
    if (trouble.queuedAt != null) {
      sessions.tell(SluiceListener.Kind.STARTED, call, trouble.queuedAt, "");
    }
    sessions.watch.add(session);
    session.admittedAt = scheduler.now();
    session.start(call);
    wake(trouble);
  }

  @Override
  public void refused(Refusal refusal) {
    fail(endWait(), refusal);
  }

  @Override
  public void blocked(@Nullable QueueInstance full) {
    Chain chain = Objects.requireNonNull(session.admission.chain());
    Call call = Objects.requireNonNull(waiter);
    QueueInstance busy = session.admission.waitingAt();
    Hold holder = lender;
    if (chain.queueTimeout() < 0) {
      turnAway(call, busy);
      refused(Messages.denied(busy, sessions));
    } else if (holder != null
        && holder.admissions > 0
        && holder.overdrafts < ThreadHolds.MAX_OVERDRAFTS
        && (full == null || full.spec().maxQueued() != 0)) {
      stopWaitingAndBorrow(holder);
    } else if (full != null) {
      turnAway(call, full);
      refused(Messages.full(full, chain, sessions));
    } else if (call.trouble().queuedAt == null) {
      queued(call, busy);
    }
  }

  private void turnAway(Call call, QueueInstance refusing) {
    scheduler.release(session.admission);
    refusing.count(Counter.REFUSED);
    call.trouble().queuedAt = refusing;
  }

  private Call endWait() {
    Call call = Objects.requireNonNull(waiter);
    waiter = null;
    sessions.watch.lockHolders.remove(session);
    if (lender != null) {
      lender.removeBorrower(session);
      lender = null;
    }
    if (followers != null) {
      for (Call follower : followers) {
        follower.trouble().retry = true;
        wake(follower.trouble());
      }
      followers = null;
    }
    return call;
  }

  private void fail(Call call, Refusal refusal) {
    Trouble trouble = call.trouble();
    trouble.waited = scheduler.readClock() - trouble.arrivedAt;
    trouble.stop = sessions.refuse(call, trouble.queuedAt, refusal);
    call.state(Call.OVER);
    wake(trouble);
  }

  private void wake(Trouble trouble) {
    if (trouble.waiter != null && trouble.waiter != Thread.currentThread()) {
      scheduler.lock().wakeLater(trouble.waiter);
    }
  }
}
