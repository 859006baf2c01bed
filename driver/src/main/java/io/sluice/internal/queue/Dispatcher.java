package io.sluice.internal.queue;

import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.IndexedSet;
import java.util.List;

/**
 * Moves admissions along their chains, and hands each freed slot to the waiter that is next.
 *
 * <p>Whatever frees a slot dispatches its instance before it returns, and an instance that only
 * time will open has an alarm. So a slot is handed over and never raced for, and a new statement
 * that finds a free slot overtakes nobody. Waiters keep the slots that they have, which cannot
 * deadlock because all chains follow one order of the queues.
 */
final class Dispatcher {
  private final CachedClock clock;
  private final IndexedSet<Admission> waiters = new IndexedSet<>();

  /** Numbers the arrivals, both at the scheduler and at each queue. */
  private long lastTurn;

  private boolean suspended;

  Dispatcher(CachedClock clock) {
    this.clock = clock;
  }

  List<Admission> waiters() {
    return waiters.snapshot();
  }

  long lastTurn() {
    return lastTurn;
  }

  /** Returns whether a new statement may take a slot. Waiters whose time has come go first. */
  boolean isOpen(Link link, Admission admission) {
    return dispatch(link.instance())
        && link.instance().canTake(link, admission.account(), admission.countsForRates());
  }

  /**
   * Starts the waiters for which an instance has slots, and returns whether it has started them
   * all. After a limit has risen they can be thousands, so an alarm sees to those past one slice.
   */
  boolean dispatch(QueueInstance instance) {
    if (instance.waiting() == 0 || suspended) {
      return !suspended;
    }
    for (int started = 0; started < SchedulerLock.SLICE; started++) {
      Admission next = instance.nextWaiter();
      if (next == null) {
        return true;
      }
      next.leaveRoom(waiters, clock.now());
      next.takeNextSlot();
      advance(next, false);
    }
    instance.dispatchAt(clock.now());
    return false;
  }

  /** Runs an action that moves waiters, and starts none of them meanwhile. */
  void withoutDispatching(Runnable action) {
    suspended = true;
    try {
      action.run();
    } finally {
      suspended = false;
    }
  }

  /** Gives a statement all its slots at once, whatever the limits. */
  void admit(Admission admission, Chain chain, Link[] links, boolean asOverdraft) {
    admission.arrive(chain, links);
    takeRemainingSlots(admission, asOverdraft);
  }

  /** Reserves a statement's places, and takes it as far along its chain as there are slots. */
  void enqueue(Admission admission, Chain chain, Link[] links) {
    admission.setArrival(++lastTurn, clock.read());
    admission.arrive(chain, links);
    advance(admission, false);
  }

  /** Puts a waiter at the start of other links, ahead of all who arrived after it. */
  void move(Admission waiter, Chain chain, Link[] links) {
    release(waiter);
    waiter.arrive(chain, links);
    if (links.length == 0) {
      advance(waiter, false);
    } else {
      waiter.enterRoom(
          waiter.arrival(), waiter.owner().applicant().threadSlots(), waiters, clock.now());
    }
  }

  /** Ends a wait by giving the waiter all the slots that it lacks, as a dry run does. */
  void waveThrough(Admission waiter) {
    waiter.leaveRoom(waiters, clock.now());
    takeRemainingSlots(waiter, false);
    waiter.owner().granted();
  }

  /** Gives a waiter a slot over the limit of the instance where it waits, and takes it on. */
  void overdraw(Admission waiter) {
    waiter.waitingAt().count(Counter.OVERDRAFTS);
    waiter.leaveRoom(waiters, clock.now());
    waiter.takeNextSlot();
    advance(waiter, true);
  }

  /** Adds a slot outside its chain to a held admission, whatever the limit. */
  void extend(Admission admission, Link link, boolean asOverdraft) {
    if (asOverdraft && isOverdraft(link, admission)) {
      link.instance().count(Counter.OVERDRAFTS);
    }
    Link oldest = admission.takeExtraSlot(link, clock);
    if (oldest != null) {
      leave(admission, oldest, true);
    }
  }

  void release(Admission admission) {
    if (admission.isWaiting()) {
      admission.leaveRoom(waiters, clock.now());
    }
    admission.release(this, clock);
  }

  /** Gives up a place, and the slot if there is one. */
  void leave(Admission admission, Link link, boolean hasSlot) {
    QueueInstance instance = link.instance();
    if (hasSlot) {
      instance.freeSlot(link, admission);
    }
    instance.leavePlace(link);
    dispatch(instance);
  }

  /**
   * Takes slots until the admission has them all or must wait.
   *
   * @param overdrawing whether it has just overdrawn, and so need not wait to ask a slot source
   *     about a slot that it would overdraw anyway
   */
  private void advance(Admission admission, boolean overdrawing) {
    while (!admission.hasAllSlots()) {
      Link link = admission.nextLink();
      QueueInstance instance = link.instance();
      boolean open = isOpen(link, admission);
      if (!open || instance.mustAskSource(admission, link)) {
        Applicant applicant = admission.owner().applicant();
        if ((open && !overdrawing) || !WaitCycles.mayOverdraw(applicant, instance)) {
          admission.enterRoom(++lastTurn, applicant.threadSlots(), waiters, clock.now());
          dispatch(instance);
          return;
        }
        instance.count(Counter.OVERDRAFTS);
        admission.owner().decided(new Decision.Overdraw(instance));
      }
      admission.takeNextSlot();
    }
    admission.start(clock);
    admission.owner().granted();
  }

  private void takeRemainingSlots(Admission admission, boolean asOverdraft) {
    while (!admission.hasAllSlots()) {
      if (asOverdraft && isOverdraft(admission.nextLink(), admission)) {
        admission.waitingAt().count(Counter.OVERDRAFTS);
      }
      admission.takeNextSlot();
    }
    admission.start(clock);
  }

  private boolean isOverdraft(Link link, Admission admission) {
    return !isOpen(link, admission) || link.instance().source().isExhausted();
  }
}
