package io.sluice.internal.session;

import io.sluice.SluiceListener;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SchedulerLock;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.Log;
import io.sluice.internal.support.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/**
 * Stops executions that wait or are in the database. A database cancels whatever a connection is
 * running, so this also holds back the connection's next statement while a cancel is on its way.
 * The methods expect the scheduler's lock.
 */
final class Canceller {
  /** A cancel can reach the real driver just before the statement does, so it is repeated. */
  private static final long REPEAT_AFTER = TimeUnit.MILLISECONDS.toNanos(500);

  private final SchedulerLock lock;
  private final CachedClock clock;
  private final StatementEvents events;
  private final Executor executor;
  private final Condition cancelEnded;

  /** The session of each cancel that is on its way to the database. */
  private final List<Session> cancelling = new ArrayList<>();

  Canceller(Scheduler scheduler, StatementEvents events, Executor executor) {
    this.events = events;
    this.executor = executor;
    lock = scheduler.lock();
    clock = scheduler.clock();
    cancelEnded = lock.newCondition();
  }

  /** Ends an execution that waits, executes or has a result open. Its caller gets the refusal. */
  void stop(Execution execution, Refusal refusal) {
    if (execution.isWaiting()) {
      execution.session().gate().giveUp(execution, refusal);
    } else if (!execution.isOver()) {
      if (execution.stopped() == null) {
        events.publish(SluiceListener.Kind.STOPPED, execution, null, refusal::getMessage);
      }
      execution.stopState().setReason(refusal);
      execution.setFetcher(null);
      sendCancel(execution);
    }
  }

  /** Returns whether the execution was waiting. If not, the caller cancels the real statement. */
  boolean cancelForCaller(Execution execution) {
    if (execution.isWaiting()) {
      stop(execution, Messages.cancelled("Statement.cancel was called"));
      return true;
    }
    if (execution.state() == Execution.State.NEW
        || execution.state() == Execution.State.EXECUTING) {
      execution.stopState().markCancelledByCaller();
      execution.stopState().attemptAgainAt(clock.read() + Scheduler.TICK);
    }
    return false;
  }

  /** Asks the database again about an execution that should have stopped by now. */
  void repeatIfDue(Execution execution) {
    Stop stop = execution.stopIfAny();
    if (stop != null
        && stop.isAttemptDue(clock.now())
        && (stop.reason() != null
            || (stop.isCancelledByCaller() && execution.state() == Execution.State.EXECUTING))) {
      sendCancel(execution);
    }
  }

  /** Waits, without the lock meanwhile, until no cancel for the session is on its way. */
  void awaitCancels(Session session) {
    while (cancelling.contains(session)) {
      cancelEnded.awaitUninterruptibly();
    }
  }

  private void sendCancel(Execution execution) {
    execution.stopState().attemptAgainAt(clock.now() + REPEAT_AFTER);
    if (execution.isInDriver() && !cancelling.contains(execution.session())) {
      lock.afterUnlock(() -> executor.execute(() -> cancelInDatabase(execution)));
    }
  }

  private void cancelInDatabase(Execution execution) {
    Session session = execution.session();
    if (!lock.get(() -> !execution.isOver() && execution.isInDriver() && cancelling.add(session))) {
      return;
    }
    try {
      execution.cancelInDatabase();
    } catch (Exception e) {
      Log.warn("The driver could not cancel statement " + execution.id() + ": " + e);
      lock.run(() -> execution.stopState().attemptAgainAt(clock.now() + Nanos.FOREVER));
    } finally {
      lock.run(
          () -> {
            cancelling.remove(session);
            cancelEnded.signalAll();
          });
    }
  }
}
