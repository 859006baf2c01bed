package io.sluice.internal.queue;

import io.sluice.internal.queue.Refusal.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Waiters that this process had room for, and of which it has yet to learn whether all processes
 * together have. Each either keeps its places, or gets what it would have got on arrival had that
 * been known. Guarded by the scheduler's lock.
 */
public final class Newcomers {
  private final Scheduler scheduler;
  private final long grace;
  private final Set<Admission> byArrival = new LinkedHashSet<>();
  private long lastReported;

  /**
   * @param grace how old the others' counts can be. Nobody is refused on counts that might date
   *     from before its arrival
   */
  public Newcomers(Scheduler scheduler, long grace) {
    this.scheduler = scheduler;
    this.grace = grace;
  }

  /** The newcomers in one instance. */
  static final class Tally {
    private static final Tally NONE = new Tally();

    final List<Admission> early = new ArrayList<>();
    int places;
    int bound = Integer.MAX_VALUE;
  }

  /** The newcomers as one call reports them. */
  public static final class Round {
    private final Map<QueueInstance, Tally> tallies = new LinkedHashMap<>();
    private final List<SharedQueue> queues = new ArrayList<>();
    private long lastTurn;
    private long at;

    /** The instances that the call must report, for them to be judged. */
    public Collection<SharedQueue> queues() {
      return queues;
    }

    Tally at(QueueInstance instance) {
      return tallies.getOrDefault(instance, Tally.NONE);
    }
  }

  public void add(Admission admission) {
    byArrival.remove(admission);
    if (admission.isWaiting() && isShared(admission)) {
      byArrival.add(admission);
    }
  }

  private static boolean isShared(Admission admission) {
    for (Link link : admission.links) {
      if (link.instance().shared != null) {
        return true;
      }
    }
    return false;
  }

  public Round report() {
    Round round = tally();
    lastReported = round.lastTurn;
    return round;
  }

  private Round tally() {
    byArrival.removeIf(admission -> !admission.isWaiting());
    Round round = new Round();
    round.at = scheduler.now();
    round.lastTurn = scheduler.dispatcher.turns;
    for (Admission newcomer : byArrival) {
      for (int i = 0; i < newcomer.links.length; i++) {
        QueueInstance instance = newcomer.links[i].instance();
        if (instance.shared == null) {
          continue;
        }
        Tally tally = round.tallies.computeIfAbsent(instance, key -> new Tally());
        if (tally.places++ == 0) {
          round.queues.add(instance.shared);
        }
        if (i == newcomer.taken) {
          tally.bound = Math.min(tally.bound, instance.waiterBound(chain(newcomer), i == 0));
        } else if (i > newcomer.taken && asksAhead(newcomer)) {
          tally.early.add(newcomer);
        }
      }
    }
    return round;
  }

  /** Only once, and not behind others: slots that it gets early would lie idle while it waits. */
  private boolean asksAhead(Admission newcomer) {
    SharedQueue at = newcomer.waitingAt().shared;
    return newcomer.arrival > lastReported
        && newcomer.asking
        && at != null
        && !at.quota.isContended();
  }

  /** The store has answered the round, and those whom it granted a slot have it. */
  public void judge(Round answered) {
    Round behind = tally();
    for (Admission newcomer : List.copyOf(byArrival)) {
      for (Link link : newcomer.links) {
        Tally tally = behind.tallies.get(link.instance());
        if (tally != null) {
          tally.places--;
        }
      }
      if (newcomer.isWaiting() && newcomer.turn <= answered.lastTurn && hasNoSlot(newcomer)) {
        QueueInstance full = firstFull(newcomer, behind);
        if ((full == null && chain(newcomer).queueTimeout() >= 0)
            || answered.at - newcomer.arrivedAt >= grace) {
          settle(newcomer, full);
        }
      }
    }
    for (SharedQueue queue : tally().queues) {
      queue.quota.changed();
    }
  }

  /** The store is away, so this process's counts are all there is to go by. */
  public void judgeAlone() {
    for (Admission newcomer : List.copyOf(byArrival)) {
      if (newcomer.isWaiting()) {
        boolean roomless = newcomer.waitingAt().waiterBound(chain(newcomer), true) == 0;
        settle(newcomer, roomless ? newcomer.waitingAt() : null);
      }
    }
  }

  /** Refuses a waiter if it still needs a slot that only the store can give. */
  public void deny(Admission waiter, String detail) {
    for (int i = waiter.taken; waiter.isWaiting() && i < waiter.links.length; i++) {
      QueueInstance instance = waiter.links[i].instance();
      if (instance.shared != null) {
        instance.count(Counter.REFUSED);
        scheduler.release(waiter);
        waiter.owner.refused(new Refusal(Reason.ADMISSION_DENIED, detail));
      }
    }
  }

  private void settle(Admission newcomer, @Nullable QueueInstance full) {
    byArrival.remove(newcomer);
    newcomer.owner.blocked(full);
    if (newcomer.isWaiting() && newcomer.asking) {
      newcomer.asking = false;
      newcomer.waitingAt().count(Counter.QUEUED);
    }
  }

  private static boolean hasNoSlot(Admission newcomer) {
    Link link = newcomer.links[newcomer.taken];
    SharedQueue shared = link.instance().shared;
    return shared == null || !shared.lacksOnlyGrant() || shared.quota.isFull(link.batch());
  }

  /** Newcomers that came later are left out, so that the first to come keep their places. */
  private static @Nullable QueueInstance firstFull(Admission newcomer, Round behind) {
    Chain chain = chain(newcomer);
    for (int i = 0; i < newcomer.links.length; i++) {
      Link link = newcomer.links[i];
      QueueInstance instance = link.instance();
      SharedQueue shared = instance.shared;
      if (shared == null) {
        continue;
      }
      int later = behind.at(instance).places;
      int bound = instance.waiterBound(chain, i == 0);
      int waiters =
          Math.max(1, instance.waitersLike(link) - later) + shared.waitersLike(link, chain);
      if (instance.places - later + shared.elsewhere.places() > instance.maxPlaces()
          || (i == newcomer.taken && waiters > bound)) {
        return instance;
      }
    }
    return null;
  }

  private static Chain chain(Admission admission) {
    return Objects.requireNonNull(admission.chain);
  }
}
