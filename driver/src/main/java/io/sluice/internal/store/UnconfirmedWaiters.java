package io.sluice.internal.store;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Link;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Scheduler;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Waiters that fit within this process's {@code maxQueued}, and that the store has not yet
 * confirmed. Once the store has answered, the scheduler decides again for each, and it gets what it
 * would have got on arrival had the other processes' counts been known.
 */
final class UnconfirmedWaiters {
  private final Scheduler scheduler;
  private final Set<Admission> byArrival = new LinkedHashSet<>();
  private long lastReportedTurn;

  UnconfirmedWaiters(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** The unconfirmed waiters that have a place in one instance. */
  static final class Tally {
    private final List<Admission> early = new ArrayList<>();
    private int places;
    private int bound = Integer.MAX_VALUE;

    /** Returns those that wait at an earlier queue, and ask for a slot here already. */
    List<Admission> early() {
      return early;
    }

    int places() {
      return places;
    }

    /** Returns the fewest waiters at which one of them would find the instance full. */
    int bound() {
      return bound;
    }
  }

  /** The unconfirmed waiters as one sync reports them. */
  record Round(Map<Claim, Tally> tallies, long lastTurn, long at) {
    Tally of(Claim claim) {
      return Objects.requireNonNullElseGet(tallies.get(claim), Tally::new);
    }
  }

  void add(Admission admission) {
    byArrival.remove(admission);
    if (admission.isWaiting()
        && admission.links().stream().anyMatch(link -> Claim.of(link) != null)) {
      byArrival.add(admission);
    }
  }

  Round report() {
    Round round = tally();
    lastReportedTurn = round.lastTurn;
    return round;
  }

  private Round tally() {
    byArrival.removeIf(admission -> !admission.isWaiting());
    Round round = new Round(new LinkedHashMap<>(), scheduler.lastTurn(), scheduler.clock().now());
    for (Admission waiter : byArrival) {
      for (int i = 0; i < waiter.links().size(); i++) {
        Claim claim = Claim.of(waiter.links().get(i));
        if (claim == null) {
          continue;
        }
        Tally tally = round.tallies.computeIfAbsent(claim, key -> new Tally());
        tally.places++;
        if (i == waiter.step()) {
          tally.bound =
              Math.min(tally.bound, waiter.waitingAt().waiterBound(waiter.requireChain(), i == 0));
        } else if (i > waiter.step() && asksAhead(waiter)) {
          tally.early.add(waiter);
        }
      }
    }
    return round;
  }

  /** A waiter asks ahead only once, and not behind others, as its early slots would lie idle. */
  private boolean asksAhead(Admission waiter) {
    Claim at = Claim.of(waiter.nextLink());
    return waiter.arrival() > lastReportedTurn
        && waiter.isAsking()
        && at != null
        && !at.isContended();
  }

  /** The store has answered a round, and the waiters to which it granted a slot have taken it. */
  void confirm(Round answered) {
    Round later = tally();
    for (Admission waiter : List.copyOf(byArrival)) {
      for (Link link : waiter.links()) {
        Claim claim = Claim.of(link);
        if (claim != null) {
          later.of(claim).places--;
        }
      }
      if (waiter.isWaiting() && waiter.turn() <= answered.lastTurn && isKnownToWait(waiter)) {
        QueueInstance full = firstFull(waiter, later);
        // Nobody is refused on counts that might date from before its arrival.
        if ((full == null && waiter.requireChain().queueTimeout() >= 0)
            || answered.at - waiter.arrivedAt() >= ProtocolTimes.GRACE) {
          settle(waiter, full);
        }
      }
    }
    tally().tallies.keySet().forEach(Claim::changed);
  }

  /** The store is away, so this process's counts are all that there is to go by. */
  void confirmLocally() {
    for (Admission waiter : List.copyOf(byArrival)) {
      if (waiter.isWaiting()) {
        boolean allowsNoWaiters = waiter.waitingAt().waiterBound(waiter.requireChain(), true) == 0;
        settle(waiter, allowsNoWaiters ? waiter.waitingAt() : null);
      }
    }
  }

  private void settle(Admission waiter, @Nullable QueueInstance full) {
    byArrival.remove(waiter);
    scheduler.decideAgain(waiter, full);
  }

  private static boolean isKnownToWait(Admission waiter) {
    QueueInstance at = waiter.waitingAt();
    return !at.hasFreeSlot() || !at.source().isUndecided(waiter.isBatch());
  }

  /** Leaves out the waiters that came later, so that the first to come keep their places. */
  private static @Nullable QueueInstance firstFull(Admission waiter, Round later) {
    Chain chain = waiter.requireChain();
    for (int i = 0; i < waiter.links().size(); i++) {
      Link link = waiter.links().get(i);
      QueueInstance instance = link.instance();
      Claim claim = Claim.of(link);
      if (claim == null) {
        continue;
      }
      int behind = later.of(claim).places;
      int waiters =
          Math.max(1, instance.waitersLike(link) - behind)
              + claim.remote().waitersLike(instance.spec(), chain);
      if (instance.places() - behind + claim.remote().places() > instance.maxPlaces()
          || (i == waiter.step() && waiters > instance.waiterBound(chain, i == 0))) {
        return instance;
      }
    }
    return null;
  }
}
