package io.sluice.internal.queue;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The steps of an admission along its chain, of which the {@link Scheduler} makes its operations.
 *
 * <p>Between calls, no instance has a waiter that could take a slot: whatever frees one dispatches
 * before it returns, and what only time will free has an alarm. So a slot is handed to its waiter,
 * never raced for, and a newcomer that finds a free slot overtakes nobody. Waiters keep the slots
 * they have, which cannot deadlock because all chains follow one order of the queues.
 */
final class Dispatcher {
  private final Scheduler scheduler;

  /** Counts arrivals, at the scheduler and at each queue. */
  long turns;

  /** Set while a policy change moves waiters, so that none starts before all are in order. */
  boolean frozen;

  Dispatcher(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Puts a waiter at the start of other links, ahead of all who arrived after it. */
  void move(Admission waiter, Chain chain, Link[] links) {
    release(waiter);
    arrive(waiter, chain, links, waiter.counted);
    if (links.length == 0) {
      advance(waiter);
    } else {
      startWaiting(waiter, waiter.arrival);
    }
  }

  /** Whether a newcomer may take a slot. Waiters whose time has just come go first. */
  boolean isOpen(Link link, boolean counted) {
    dispatch(link.instance());
    return !frozen && link.instance().canTake(link, counted);
  }

  boolean mayTake(Admission admission, Link link, boolean counted) {
    return isOpen(link, counted) && link.instance().isLeased(admission, link);
  }

  boolean isOverdraft(Link link, boolean counted) {
    return !isOpen(link, counted) || link.instance().isFullAnywhere();
  }

  void dispatch(QueueInstance instance) {
    if (instance.waiting() == 0 || frozen) {
      return;
    }
    for (Admission next = instance.next(); next != null; next = instance.next()) {
      stopWaiting(next);
      takeNext(next);
      advance(next);
    }
  }

  void arrive(Admission admission, Chain chain, Link[] links, boolean counted) {
    assert scheduler.lock().isHeldByCurrentThread() && admission.state == Admission.State.NONE;
    admission.state = Admission.State.WAITING;
    admission.counted = counted;
    // Storing a reference costs a memory barrier in most collectors, and these rarely change.
    if (admission.links != links || admission.chain != chain) {
      admission.links = links;
      admission.chain = chain;
    }
    for (Link link : links) {
      link.instance().reservePlace(link);
    }
  }

  /** Takes slots until it has them all, or must wait. */
  void advance(Admission admission) {
    while (admission.taken < admission.links.length) {
      Link link = admission.links[admission.taken];
      if (!mayTake(admission, link, admission.counted)) {
        startWaiting(admission, ++turns);
        dispatch(link.instance());
        return;
      }
      takeNext(admission);
    }
    complete(admission);
    admission.owner.granted();
  }

  @Nullable QueueInstance takeRest(Admission admission, boolean asOverdraft) {
    QueueInstance overdrawn = null;
    while (admission.taken < admission.links.length) {
      Link link = admission.links[admission.taken];
      if (asOverdraft && isOverdraft(link, admission.counted)) {
        link.instance().count(Counter.OVERDRAFTS);
        overdrawn = overdrawn == null ? link.instance() : overdrawn;
      }
      takeNext(admission);
    }
    complete(admission);
    return overdrawn;
  }

  void takeNext(Admission admission) {
    Link link = admission.links[admission.taken++];
    RateWindow window = link.instance().takeSlot(link, admission, admission.counted);
    if (window != null) {
      if (admission.reserved == null) {
        admission.reserved = new ArrayList<>(1);
      }
      admission.reserved.add(window);
    }
  }

  void complete(Admission admission) {
    admission.state = Admission.State.HELD;
    for (Link link : admission.links) {
      link.instance().count(Counter.ADMITTED);
    }
    settleRates(admission, true);
  }

  private void settleRates(Admission admission, boolean started) {
    List<RateWindow> windows = admission.reserved;
    if (windows == null) {
      return;
    }
    admission.reserved = null;
    for (RateWindow window : windows) {
      if (started) {
        window.start(scheduler.readClock());
      } else {
        window.unreserve();
      }
    }
    for (Link link : admission.links) {
      if (started && link.instance().waiting() > 0 && link.instance().isOverRate()) {
        // Its window may have been full of reservations alone, with no expiry to wait for.
        scheduler.alarms.set(link.instance(), scheduler.now());
      }
    }
  }

  private void startWaiting(Admission waiter, long turn) {
    Link link = waiter.links[waiter.taken];
    waiter.turn = turn;
    waiter.inRoom = true;
    waiter.waitingSince = scheduler.now();
    SharedQueue shared = link.instance().shared;
    waiter.asking = shared != null && !shared.isBusy(link);
    if (!waiter.asking) {
      link.instance().count(Counter.QUEUED);
    }
    link.instance().startWaiting(waiter, link);
  }

  void stopWaiting(Admission waiter) {
    Link link = waiter.links[waiter.taken];
    waiter.inRoom = false;
    link.instance().stopWaiting(waiter, link);
    if (!waiter.asking) {
      link.instance().template.recordWait(scheduler.now() - waiter.waitingSince, scheduler.now());
    }
  }

  void leave(Link link, Admission admission, boolean hasSlot) {
    QueueInstance instance = link.instance();
    if (hasSlot) {
      instance.freeSlot(link, admission);
    }
    instance.leavePlace(link, scheduler.instances.unused);
    dispatch(instance);
  }

  void release(Admission admission) {
    if (admission.state == Admission.State.NONE) {
      return;
    }
    if (admission.isWaiting()) {
      stopWaiting(admission);
      settleRates(admission, false);
    }
    admission.state = Admission.State.NONE;
    Link[] links = admission.links;
    int taken = admission.taken;
    admission.taken = 0;
    // In chain order, each dispatched before the next is freed: Presto's outcomes depend on it.
    for (int i = 0; i < links.length; i++) {
      leave(links[i], admission, i < taken);
    }
    List<Link> extras = admission.extras;
    if (extras != null) {
      admission.extras = null;
      for (Link extra : extras) {
        leave(extra, admission, true);
      }
    }
  }
}
