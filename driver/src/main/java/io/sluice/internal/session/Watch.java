package io.sluice.internal.session;

import io.sluice.SluiceListener;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * What must happen to sessions while they make no call: idle admissions are taken back, stalled
 * queues overdrawn and overdue statements stopped. Expects the scheduler's lock.
 */
final class Watch {
  private static final long MIN_SWEEP = TimeUnit.MILLISECONDS.toNanos(5);

  private final Sessions sessions;
  private final Scheduler scheduler;
  private final Runnable wakeSweeper;

  /** Waiters that may hold locks in the database. */
  final Set<Session> lockHolders = new HashSet<>();

  /** Sessions that hold an admission, or did since the last sweep. */
  private List<Session> watched = new ArrayList<>();

  /** Sessions that the last sweep found idle for too long, with nobody waiting for them. */
  private final List<Session> overdue = new ArrayList<>();

  /** Whether the last sweep found nothing to watch, and nothing has come since. */
  private boolean resting = true;

  private boolean added;

  Watch(Sessions sessions, Scheduler scheduler, Runnable wakeSweeper) {
    this.sessions = sessions;
    this.scheduler = scheduler;
    this.wakeSweeper = wakeSweeper;
  }

  void add(Session session) {
    if (!session.listed) {
      session.listed = true;
      added = true;
      if (resting) {
        resting = false;
        // No sweep has kept the time fresh.
        scheduler.readClock();
        wakeSweeper.run();
      }
      watched.add(session);
    }
  }

  /**
   * A session that lived for one borrowing would otherwise be kept, by the million, for a sweep.
   */
  void closed(Session session) {
    for (int i = watched.size() - 1; session.listed && i >= Math.max(0, watched.size() - 16); i--) {
      if (watched.get(i) == session) {
        watched.remove(i);
        session.listed = false;
      }
    }
  }

  List<Session> watched() {
    return watched;
  }

  long sweep() {
    long next = scheduler.sweep();
    long now = scheduler.now();
    List<Session> previous = watched;
    watched = new ArrayList<>();
    for (Session session : previous) {
      session.listed = session.used || session.admission.isHeld();
      if (session.listed) {
        watched.add(session);
      }
    }
    overdue.clear();
    for (Session session : List.copyOf(watched)) {
      observe(session, now);
      if (isOverdue(session)) {
        if (isWaitedFor(session.admission)) {
          session.takeBack();
        } else {
          overdue.add(session);
        }
      }
    }
    rescueLockHolders();
    resting = watched.isEmpty() && !added;
    added = false;
    if (resting && lockHolders.isEmpty()) {
      return next;
    }
    return Math.min(
        Math.min(next, scheduler.untilTick()), Math.max(MIN_SWEEP, sessions.idleTimeout / 4));
  }

  private void observe(Session session, long now) {
    Call call = session.current;
    if ((call != null && (call.pollFetched() || call.isInDriver())) || session.used) {
      session.used = false;
      session.idleSince = now;
    }
    for (Call running : session.calls()) {
      if (!running.isOver() && running.stopped() == null) {
        Refusal refusal = Deadlines.passed(running, scheduler.policy().enforce(), now);
        if (refusal != null) {
          sessions.stop(running, refusal);
        } else if (Deadlines.ranTooLong(running, now) && !running.trouble().overran) {
          running.trouble().overran = true;
          Refusal spared = Messages.ranTooLong(Objects.requireNonNull(running.chain));
          sessions.tell(
              SluiceListener.Kind.WOULD_STOP, running, null, String.valueOf(spared.getMessage()));
        }
      }
      sessions.interrupts.repeat(running);
    }
  }

  private boolean isOverdue(Session session) {
    return session.admission.isHeld()
        && !session.used
        && session.executing == 0
        && scheduler.now() - session.idleSince >= sessions.idleTimeout
        && (session.current == null || !session.current.hasFetched());
  }

  private static boolean isWaitedFor(Admission admission) {
    for (QueueInstance instance : admission.slots()) {
      if (instance.isWanted()) {
        return true;
      }
    }
    return false;
  }

  /** Takes back idle admissions that stand in a newcomer's way. Says whether there were any. */
  boolean takeBackFor(Chain chain) {
    boolean tookBack = false;
    for (int i = overdue.size() - 1; i >= 0; i--) {
      Session session = overdue.get(i);
      if (isOverdue(session) && scheduler.blocks(session.admission, chain)) {
        session.takeBack();
        tookBack = true;
      }
    }
    return tookBack;
  }

  private void rescueLockHolders() {
    if (lockHolders.isEmpty()) {
      return;
    }
    List<Session> oldestFirst = new ArrayList<>(lockHolders);
    oldestFirst.sort(Comparator.comparingLong(session -> session.openedBy));
    for (Session session : oldestFirst) {
      if (session.admission.isWaiting()) {
        scheduler.rescue(session.admission, sessions.idleTimeout);
      }
    }
  }
}
