package io.sluice.internal.session;

import io.sluice.SluiceListener;
import io.sluice.internal.flow.Deadline;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SchedulerLock;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.IndexedSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Does what must happen to sessions while they are not in Sluice's code. It takes back idle
 * admissions, stops executions that are out of time, and lets waiters overdraw that may be blocking
 * their own queue. The methods expect the scheduler's lock, except for {@link #sweep}.
 */
final class SessionMonitor {
  private static final long SHORTEST_SWEEP_INTERVAL = TimeUnit.MILLISECONDS.toNanos(5);

  /**
   * A waiter whose thread holds a slot or may hold locks, so that others may be waiting for it.
   *
   * @param age lower for an older transaction
   */
  private record Blocker(Admission waiter, long age, boolean mayHoldLocks) {}

  private final Sessions sessions;
  private final Scheduler scheduler;
  private final CachedClock clock;
  private final Runnable wakeSweeper;

  /** The sessions that hold an admission, or have been used since the last sweep. */
  private final IndexedSet<IdleTracker> watched = new IndexedSet<>();

  /** The sessions that the last sweep found idle for too long, with nobody waiting for them. */
  private List<IdleTracker> overdue = List.of();

  private final Map<Admission, IndexedSet.Entry<Blocker>> blockerEntries = new HashMap<>();
  private final IndexedSet<Blocker> blockers = new IndexedSet<>();

  /** Whether the last sweep found nothing to watch, and nothing has come since. */
  private boolean resting = true;

  private boolean watchedAnother;

  SessionMonitor(Sessions sessions, Runnable wakeSweeper) {
    this.sessions = sessions;
    this.wakeSweeper = wakeSweeper;
    scheduler = sessions.scheduler();
    clock = scheduler.clock();
  }

  void watch(IdleTracker session) {
    if (session.entry().isInSet()) {
      return;
    }
    watched.add(session.entry());
    watchedAnother = true;
    if (resting) {
      resting = false;
      // No sweep has kept the cached time fresh.
      clock.read();
      wakeSweeper.run();
    }
  }

  void forget(IdleTracker session) {
    watched.remove(session.entry());
  }

  IndexedSet<IdleTracker> watched() {
    return watched;
  }

  void addBlocker(Admission waiter, long age, boolean mayHoldLocks) {
    var entry = new IndexedSet.Entry<>(new Blocker(waiter, age, mayHoldLocks));
    blockerEntries.put(waiter, entry);
    blockers.add(entry);
  }

  void removeBlocker(Admission waiter) {
    IndexedSet.Entry<Blocker> entry = blockers.isEmpty() ? null : blockerEntries.remove(waiter);
    if (entry != null) {
      blockers.remove(entry);
    }
  }

  boolean isEmpty() {
    return watched.isEmpty() && blockers.isEmpty();
  }

  /** Takes back the admissions that have been idle for too long and are in a statement's way. */
  void takeBackIdleAdmissionsFor(Chain chain, Admission applicant) {
    for (IdleTracker tracker : overdue) {
      if (isOverdue(tracker)
          && scheduler.isInTheWay(tracker.session().admission(), chain, applicant)) {
        tracker.session().takeBack();
      }
    }
  }

  /** Does what time has made due, and returns the nanoseconds until it must be called again. */
  long sweep() {
    long next = scheduler.sweep();
    SchedulerLock lock = scheduler.lock();
    List<IdleTracker> stillOverdue = new ArrayList<>();
    lock.forEach(lock.get(watched::snapshot), tracker -> sweep(tracker, stillOverdue));

    List<Blocker> oldestFirst = new ArrayList<>(lock.get(blockers::snapshot));
    oldestFirst.sort(Comparator.comparingLong(Blocker::age));
    lock.forEach(oldestFirst, this::overdrawIfBlocking);

    return lock.get(
        () -> {
          overdue = stillOverdue;
          resting = watched.isEmpty() && !watchedAnother;
          watchedAnother = false;
          if (resting && blockers.isEmpty()) {
            return next;
          }
          long interval = Math.max(SHORTEST_SWEEP_INTERVAL, sessions.idleTimeout() / 4);
          return Math.min(Math.min(next, scheduler.untilTick()), interval);
        });
  }

  private void sweep(IdleTracker tracker, List<IdleTracker> stillOverdue) {
    Session session = tracker.session();
    if (!tracker.sweep(clock.now()) && !session.admission().isHeld()) {
      forget(tracker);
    }
    for (Execution execution : session.open().list()) {
      stopIfOutOfTime(execution);
      sessions.canceller().repeatIfDue(execution);
    }
    if (!isOverdue(tracker)) {
      return;
    } else if (session.admission().slots().stream().anyMatch(QueueInstance::isWanted)) {
      session.takeBack();
    } else {
      stillOverdue.add(tracker);
    }
  }

  private boolean isOverdue(IdleTracker tracker) {
    return tracker.isIdleFor(sessions.idleTimeout(), clock.now());
  }

  /** The real driver enforces the caller's own timeout, but after a wait it would be too late. */
  private void stopIfOutOfTime(Execution execution) {
    if (execution.stopped() != null || !execution.isStoppable()) {
      return;
    }
    RunTimer timer = execution.timer();
    Wait wait = execution.waitIfAny();
    Deadline deadline = execution.deadline();
    if (timer != null && timer.pollExpired()) {
      Refusal refusal = Messages.ranTooLong(execution.requireChain());
      if (scheduler.policy().enforce()) {
        sessions.canceller().stop(execution, refusal);
      } else {
        sessions
            .events()
            .publish(SluiceListener.Kind.WOULD_STOP, execution, null, refusal::getMessage);
      }
    } else if (deadline != null && deadline.remaining(clock.now()) <= 0) {
      sessions
          .canceller()
          .stop(execution, Messages.deadlinePassed(Refusal.Reason.RUN_TIMEOUT, deadline));
    } else if (wait != null
        && execution.state() == Execution.State.EXECUTING
        && clock.now() - wait.startedAt() >= execution.timeout()) {
      sessions.canceller().stop(execution, Messages.queryTimeout(execution));
    }
  }

  private void overdrawIfBlocking(Blocker blocker) {
    if (blockerEntries.containsKey(blocker.waiter)) {
      scheduler.overdrawIfWaitingForItself(blocker.waiter);
    }
    if (blockerEntries.containsKey(blocker.waiter) && blocker.mayHoldLocks) {
      scheduler.overdrawIfStalled(blocker.waiter, sessions.idleTimeout());
    }
  }
}
