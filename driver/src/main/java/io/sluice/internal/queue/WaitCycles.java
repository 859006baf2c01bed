package io.sluice.internal.queue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds out whether a thread that waited for an instance could be waiting for itself.
 *
 * <p>It could if it holds one of that instance's slots through another connection. It also could if
 * a holder of one of those slots waits for a slot that the thread holds, directly or through
 * further holders. Waiting anywhere else is safe, and there the limit holds for the thread as for
 * any other.
 */
final class WaitCycles {
  private WaitCycles() {}

  static boolean mayOverdraw(Applicant applicant, QueueInstance wanted) {
    if (applicant.pooled() && wanted.isLimitedOnlyDynamically()) {
      // The holders of the slots may be waiting for the pool, and so for this connection.
      return true;
    } else if (!applicant.mayOverdraw()) {
      return false;
    }
    List<QueueInstance> held = applicant.threadSlots();
    if (held.contains(wanted)) {
      return !lacksOnlyTime(wanted);
    }
    return wanted.needsAHolderToEnd() && holdersWaitFor(wanted, held);
  }

  /** Room that a waiter has reserved in a rate never expires, so time alone may not free that. */
  private static boolean lacksOnlyTime(QueueInstance instance) {
    RateWindow rate = instance.rate();
    return rate != null && rate.reserved() == 0 && instance.hasFreeSlot() && instance.isOverRate();
  }

  private static boolean holdersWaitFor(QueueInstance start, List<QueueInstance> targets) {
    Set<QueueInstance> seen = new HashSet<>();
    Deque<QueueInstance> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      for (QueueInstance awaited : pending.remove().awaitedByHolders()) {
        if (targets.contains(awaited)) {
          return true;
        } else if (seen.add(awaited)) {
          pending.add(awaited);
        }
      }
    }
    return false;
  }
}
