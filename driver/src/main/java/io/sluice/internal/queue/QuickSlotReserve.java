package io.sluice.internal.queue;

import io.sluice.internal.flow.Flow;
import java.util.concurrent.TimeUnit;

/**
 * Keeps one slot of a fair queue from slow flows while quick flows keep coming. Otherwise a lookup
 * would wait for a report to end, however fair the order.
 */
final class QuickSlotReserve {
  /** How long the slot stays reserved after a quick admission. */
  private static final long KEPT_FOR = TimeUnit.SECONDS.toNanos(3);

  /**
   * A flow is quick if it takes less than this, or less than a tenth of the slowest flow's time.
   */
  private static final long QUICK = TimeUnit.MILLISECONDS.toNanos(10);

  private static final int ARRIVALS_OF_A_REGULAR_FLOW = 3;

  private double slowest;
  private long slowestAt;
  private boolean hasSeenQuick;
  private long quickAt;
  private int slowRunning;

  /** Returns whether the flow may take a slot, which the caller knows to be free. */
  boolean allows(Flow flow, int slots, long now) {
    if (slowRunning < slots - 1 || slots < 2 || untilEnd(now) <= 0) {
      return true;
    }
    return flow.hasHistory() ? isQuick(flow, now) : flow.running() == 0;
  }

  /** Returns the nanoseconds until the reservation ends by itself, which are negative if it has. */
  long untilEnd(long now) {
    return hasSeenQuick ? quickAt + KEPT_FOR - now : -1;
  }

  /** Returns whether the slot counts as a slow flow's. */
  boolean taken(Flow flow, long now) {
    boolean slow = !isQuick(flow, now);
    slowRunning += slow ? 1 : 0;
    return slow;
  }

  void freed(Flow flow, boolean countedAsSlow, long now) {
    slowRunning -= countedAsSlow ? 1 : 0;
    if (flow.holdTime() >= slowest || now - slowestAt > KEPT_FOR + 2 * slowest) {
      slowest = flow.holdTime();
      slowestAt = now;
    }
    // A flow with a backlog needs no reserve, since the fair order gives it its share.
    if (flow.running() + flow.waiting() == 0
        && flow.arrivals() >= ARRIVALS_OF_A_REGULAR_FLOW
        && isQuick(flow, now)) {
      hasSeenQuick = true;
      quickAt = now;
    }
  }

  private boolean isQuick(Flow flow, long now) {
    return flow.hasHistory() && flow.holdTimeSoFar(now) < Math.max((double) QUICK, slowest / 10);
  }
}
