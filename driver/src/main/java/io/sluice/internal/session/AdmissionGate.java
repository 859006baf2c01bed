package io.sluice.internal.session;

import io.sluice.SluiceListener;
import io.sluice.internal.flow.Deadline;
import io.sluice.internal.flow.Flow;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Applicant;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Decision;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gets a session its admission. It asks the scheduler, parks the statement's thread if that has to
 * wait, and tells the statement how the wait has ended. Guarded by the scheduler's lock, except for
 * {@link #await}.
 */
final class AdmissionGate implements Admission.Owner {
  private final Session session;
  private final Sessions sessions;
  private final Scheduler scheduler;
  private final CachedClock clock;
  private final Admission admission = new Admission(this);

  /** The execution for which the admission waits. */
  private @Nullable Execution waiter;

  /** Executions of other threads that came during that wait. They ask again when it ends. */
  private @Nullable List<Execution> followers;

  /** The threads whose task the latest execution that found no room was, outermost last. */
  private List<Thread> parentThreads = List.of();

  /** Whether that execution holds a pool's connection. */
  private boolean pooled;

  /** The thread in whose line for an overdraft the admission waits. */
  private @Nullable ThreadSessions inLineOf;

  /** The thread against whose allowance the admission counts as an overdraft. */
  private @Nullable ThreadSessions overdraftOf;

  AdmissionGate(Session session, Sessions sessions) {
    this.session = session;
    this.sessions = sessions;
    scheduler = sessions.scheduler();
    clock = scheduler.clock();
  }

  Admission admission() {
    return admission;
  }

  Session session() {
    return session;
  }

  @Nullable Execution waiter() {
    return waiter;
  }

  /**
   * Asks for the admission, and returns whether it was given at once. If not, the execution waits,
   * and {@link #granted} starts it.
   */
  boolean admit(Execution execution, Chain chain, boolean countsForRates) throws Refusal {
    Flow flow = scheduler.flow(chain, execution.sql().fingerprint());
    admission.prepare(flow, execution.deadline(), countsForRates);
    Decision decision = scheduler.decide(admission, chain, Applicant.ORDINARY);
    if (decision instanceof Decision.Run) {
      scheduler.carryOut(decision, admission, chain);
      return true;
    }
    return admitWithoutRoom(execution, chain, flow);
  }

  private boolean admitWithoutRoom(Execution execution, Chain chain, Flow flow) throws Refusal {
    sessions.monitor().takeBackIdleAdmissionsFor(chain, admission);
    parentThreads = execution.parentThreads();
    pooled = execution.holdsPooledConnection();
    Applicant applicant = session.isPinned() ? Applicant.PINNED : applicant();
    Decision decision = scheduler.decide(admission, chain, applicant);
    boolean enforce = scheduler.policy().enforce();
    boolean waits = enforce && decision instanceof Decision.Wait;
    if (waits) {
      startWaiting(execution, chain, flow, (Decision.Wait) decision);
    } else if (enforce && decision instanceof Decision.Overdraw overdraw && !applicant.pinned()) {
      countOverdraft(execution, overdraw.queue());
    }
    scheduler.carryOut(decision, admission, chain);
    if (!enforce) {
      sessions.events().wouldHaveBeen(decision, execution);
    } else if (decision instanceof Decision.Refuse refuse) {
      throw sessions
          .events()
          .refused(execution, refuse.queue(), Messages.refused(refuse, chain, sessions));
    } else if (decision instanceof Decision.Reject reject) {
      throw sessions.events().refused(execution, null, reject.refusal());
    }
    return !waits;
  }

  /** Takes the admission whatever the limits, for work that the database has already begun. */
  void overdraw(Execution execution, Chain chain) {
    admission.prepare(scheduler.flow(chain, execution.sql().fingerprint()), null, false);
    sessions.monitor().takeBackIdleAdmissionsFor(chain, admission);
    scheduler.carryOut(scheduler.decide(admission, chain, Applicant.PINNED), admission, chain);
  }

  /** Gives the admission back. If it was a thread's overdraft, that thread's next task gets one. */
  void release() {
    scheduler.release(admission);
    endOverdraft();
  }

  private void startWaiting(Execution execution, Chain chain, Flow flow, Decision.Wait decision) {
    Wait wait = markWaiting(execution);
    Deadline deadline = execution.deadline();
    if (deadline != null && decision.queue() != null) {
      wait.limitTo(
          Math.max(0, deadline.patience(flow, wait.startedAt())), Messages.DEADLINE_OPTION);
    }
    // With a queue timeout of -1, a statement may still wait to hear whether there is a slot.
    if (chain.queueTimeout() >= 0) {
      wait.limitTo(chain.queueTimeout(), Messages.timeoutOption(chain));
    }
    waiter = execution;
    inLineOf = outermostHolder();
    if (inLineOf != null) {
      inLineOf.addWaiter(admission);
    }
    boolean mayHoldLocks = execution.replacesOpenResult() || threadMayHoldLocks();
    if (mayHoldLocks) {
      wait.limitTo(
          Math.max(0, Nanos.of(scheduler.policy().transactionQueueTimeout())),
          "transactionQueueTimeout");
    }
    if (mayHoldLocks || inLineOf != null) {
      sessions.monitor().addBlocker(admission, session.openedBy(), mayHoldLocks);
    }
    decided(decision);
  }

  /** A connection has one admission, so a second thread's execution waits behind the first's. */
  void follow(Execution execution, Chain chain) {
    markWaiting(execution)
        .limitTo(Math.max(0, chain.queueTimeout()), Messages.timeoutOption(chain));
    followers = followers == null ? new ArrayList<>(1) : followers;
    followers.add(execution);
  }

  private Wait markWaiting(Execution execution) {
    Wait wait = execution.waitState(clock);
    wait.limitTo(execution.timeout(), execution.timeoutOption());
    Deadline deadline = execution.deadline();
    if (deadline != null) {
      wait.limitTo(deadline.remaining(wait.startedAt()), Messages.DEADLINE_OPTION);
    }
    execution.moveTo(Execution.State.WAITING);
    return wait;
  }

  /**
   * Parks until the wait has ended. Every way of ending it changes the execution's state, so no
   * wake-up can be lost, even if other code on this thread has used up the permit to unpark.
   *
   * @return true if the execution has been started, and false if it must ask again
   */
  boolean await(Execution execution) throws Refusal {
    Wait wait = execution.waitState(clock);
    while (execution.isWaiting()) {
      clock.ticker().parkUntil(this, wait.startedAt() + wait.limit());
      if (execution.isWaiting()) {
        scheduler.lock().run(() -> giveUpIfDue(execution, wait));
      }
    }
    if (execution.isOver()) {
      execution.checkNotStopped();
    }
    return execution.state() == Execution.State.EXECUTING;
  }

  private void giveUpIfDue(Execution execution, Wait wait) {
    if (!execution.isWaiting()) {
      return;
    } else if (Thread.currentThread().isInterrupted()) {
      giveUp(execution, Messages.cancelled("its thread was interrupted"));
    } else if (clock.read() - wait.startedAt() >= wait.limit()) {
      giveUp(execution, Messages.timedOut(wait, Messages.awaited(admission, sessions)));
    }
  }

  /** Ends an execution's wait, and leaves nothing of it behind. */
  void giveUp(Execution execution, Refusal refusal) {
    if (execution == waiter) {
      Counter counter =
          switch (refusal.reason()) {
            case QUEUE_TIMEOUT -> Counter.TIMED_OUT;
            case QUERY_QUEUE_FULL -> Counter.REFUSED;
            default -> Counter.CANCELLED;
          };
      scheduler.refuse(admission, counter, refusal);
    } else {
      Objects.requireNonNull(followers).remove(execution);
      fail(execution, refusal);
    }
  }

  /** Ends every wait on the connection, and returns whether there was one. */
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
  public Chain.Source waitingStatement() {
    return Objects.requireNonNull(waiter);
  }

  @Override
  public Applicant applicant() {
    ThreadSessions holder = outermostHolder();
    if (holder == null) {
      return pooled ? new Applicant(false, List.of(), false, true) : Applicant.ORDINARY;
    }
    List<QueueInstance> slots = new ArrayList<>();
    threads().forEach(thread -> slots.addAll(thread.slots()));
    return new Applicant(false, slots, overdraftOf != null || holder.mayOverdraw(), pooled);
  }

  @Override
  public void rerouted(Chain chain) {
    Objects.requireNonNull(waiter).setChain(chain);
  }

  @Override
  public void decided(Decision decision) {
    Execution execution = Objects.requireNonNull(waiter);
    Wait wait = execution.waitState(clock);
    if (decision instanceof Decision.Overdraw overdraw) {
      countOverdraft(execution, overdraw.queue());
    } else if (decision instanceof Decision.Wait at && at.queue() != null && wait.queue() == null) {
      wait.setQueue(at.queue());
      sessions.events().publish(SluiceListener.Kind.QUEUED, execution, at.queue(), () -> "");
    } else if (decision instanceof Decision.Refuse refuse) {
      wait.setQueue(refuse.queue());
      refused(Messages.refused(refuse, admission.requireChain(), sessions));
    } else if (decision instanceof Decision.Reject reject) {
      refused(reject.refusal());
    }
  }

  @Override
  public void granted() {
    Execution execution = endWait();
    Wait wait = execution.waitState(clock);
    wait.end(clock.now());
    if (wait.queue() != null) {
      sessions.events().publish(SluiceListener.Kind.STARTED, execution, wait.queue(), () -> "");
    }
    session.admitted(execution);
    scheduler.lock().wake(wait.thread());
  }

  private void refused(Refusal refusal) {
    fail(endWait(), refusal);
    if (overdraftOf != null) {
      // The monitor's next sweep passes the overdraft on, as an owner may not use the scheduler.
      overdraftOf.overdraftEnded();
      overdraftOf = null;
    }
  }

  private Execution endWait() {
    Execution execution = Objects.requireNonNull(waiter);
    waiter = null;
    sessions.monitor().removeBlocker(admission);
    if (inLineOf != null) {
      inLineOf.removeWaiter(admission);
      inLineOf = null;
    }
    if (followers != null) {
      for (Execution follower : followers) {
        follower.moveTo(Execution.State.NEW);
        scheduler.lock().wake(follower.waitState(clock).thread());
      }
      followers = null;
    }
    return execution;
  }

  private void fail(Execution execution, Refusal refusal) {
    Wait wait = execution.waitState(clock);
    wait.end(clock.read());
    execution.stopState().setReason(sessions.events().refused(execution, wait.queue(), refusal));
    execution.moveTo(Execution.State.OVER);
    scheduler.lock().wake(wait.thread());
  }

  private void countOverdraft(Execution execution, QueueInstance queue) {
    ThreadSessions holder = outermostHolder();
    if (overdraftOf == null && holder != null) {
      overdraftOf = holder;
      holder.overdraftTaken();
      execution.setWarning(Messages.overdraft(queue));
    }
  }

  private void endOverdraft() {
    if (overdraftOf != null) {
      Admission next = overdraftOf.overdraftEnded();
      overdraftOf = null;
      if (next != null) {
        scheduler.overdrawIfWaitingForItself(next);
      }
    }
  }

  /** Returns the sessions of the statement's thread, and then those of its parent threads. */
  private List<ThreadSessions> threads() {
    List<ThreadSessions> threads = new ArrayList<>(1);
    threads.add(session.thread());
    for (Thread parent : parentThreads) {
      ThreadSessions found = sessions.of(parent);
      if (found != null) {
        threads.add(found);
      }
    }
    return threads;
  }

  /** Returns the outermost of those threads that holds a slot through another connection. */
  private @Nullable ThreadSessions outermostHolder() {
    ThreadSessions holder = null;
    for (ThreadSessions thread : threads()) {
      holder = thread.slots().isEmpty() ? holder : thread;
    }
    return holder;
  }

  private boolean threadMayHoldLocks() {
    for (ThreadSessions thread : threads()) {
      if (thread.mayHoldLocks()) {
        return true;
      }
    }
    return false;
  }
}
