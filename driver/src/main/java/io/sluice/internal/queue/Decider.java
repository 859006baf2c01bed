package io.sluice.internal.queue;

import io.sluice.internal.flow.Deadline;
import io.sluice.internal.flow.Flow;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides whether a statement runs, overdraws, waits or is refused. It takes no
 * slot and no place, so {@code EXPLAIN} and a dry run can ask it too.
 */
final class Decider {
  /**
   * Without a margin, a line under overload would grow until all in it start at their last moment.
   */
  private static final double WAIT_MARGIN = 1.3;

  private final InstanceRegistry instances;
  private final Dispatcher dispatcher;

  Decider(InstanceRegistry instances, Dispatcher dispatcher) {
    this.instances = instances;
    this.dispatcher = dispatcher;
  }

  /** Decides for a statement that arrives now, and for which the admission has been prepared. */
  Decision decide(Admission admission, Chain chain, Applicant applicant, boolean enforce) {
    Refusal rejection = chain.rejection();
    if (rejection != null) {
      return new Decision.Reject(rejection);
    }
    if (!instances.hasRoomFor(chain) && enforce && !applicant.pinned()) {
      return new Decision.Reject(InstanceRegistry.tooManyInstances());
    }
    Link[] links = instances.resolve(chain);
    for (Link link : links) {
      if (!hasSlot(link, admission, enforce)
          || link.instance().isOutOfPlaces()
          || (enforce && link.instance().mustAskSource(null, link))) {
        Decision decision = decideWithoutRoom(admission, chain, links, applicant, enforce);
        return decision instanceof Decision.Wait wait
                && wait.queue() != null
                && isHopeless(admission.account(), wait.queue())
            ? new Decision.Refuse(Refusal.Reason.QUEUE_TIMEOUT, wait.queue())
            : decision;
      }
    }
    return Decision.RUN;
  }

  /** Returns whether, by its flow's history, a statement can't wait its turn and finish in time. */
  private boolean isHopeless(FlowAccount account, QueueInstance queue) {
    Deadline deadline = account.deadline();
    Flow flow = account.flow();
    if (deadline == null || !flow.hasHistory()) {
      return false;
    }
    double leastWait =
        deadline.hasBegun() ? 0 : flow.waiting() * flow.holdTime() / Math.max(1, queue.limit());
    return deadline.remaining(instances.clock().read())
        < WAIT_MARGIN * leastWait + flow.statementTime();
  }

  private Decision decideWithoutRoom(
      Admission admission, Chain chain, Link[] links, Applicant applicant, boolean enforce) {
    QueueInstance overdrawn = null;
    QueueInstance busy = null;
    QueueInstance full = null;
    boolean mustAsk = false;
    for (int i = links.length - 1; i >= 0; i--) {
      QueueInstance instance = links[i].instance();
      boolean hasSlot = hasSlot(links[i], admission, enforce);
      boolean exempt = applicant.pinned() || WaitCycles.mayOverdraw(applicant, instance);
      int bound = instance.waiterBound(chain, i == 0);
      if ((instance.isOutOfPlaces() || (!hasSlot && instance.waitersLike(links[i]) >= bound))
          && (bound == 0 || !exempt)) {
        full = instance;
      }
      if (hasSlot) {
        mustAsk |= enforce && instance.mustAskSource(null, links[i]);
      } else if (exempt) {
        overdrawn = instance;
      } else {
        busy = instance;
      }
    }
    if (applicant.pinned()) {
      return new Decision.Overdraw(overdrawn == null ? links[0].instance() : overdrawn);
    }
    return choose(chain, overdrawn, busy, full, mustAsk);
  }

  /**
   * Decides again for a waiter, now that its slot source has said that there is no slot for it.
   *
   * @param full the first queue that has no place for it, counting the other users of the source
   */
  static Decision decideAgain(Admission waiter, @Nullable QueueInstance full) {
    QueueInstance at = waiter.waitingAt();
    if (!WaitCycles.mayOverdraw(waiter.owner().applicant(), at)) {
      return choose(waiter.requireChain(), null, at, full, false);
    }
    boolean allowsNoWaiters = full != null && full.spec().maxQueued() == 0;
    return choose(waiter.requireChain(), at, null, allowsNoWaiters ? full : null, false);
  }

  /**
   * The rules, strongest first. Each instance is the first of its kind in the chain, if any.
   *
   * @param overdrawn has no slot, and the statement would wait there for its own thread
   * @param busy has no slot, and the statement can safely wait there
   * @param full has no place
   */
  private static Decision choose(
      Chain chain,
      @Nullable QueueInstance overdrawn,
      @Nullable QueueInstance busy,
      @Nullable QueueInstance full,
      boolean mustAsk) {
    QueueInstance withoutSlot = busy != null ? busy : overdrawn;
    if (withoutSlot != null && chain.queueTimeout() < 0) {
      return new Decision.Refuse(Refusal.Reason.ADMISSION_DENIED, withoutSlot);
    } else if (full != null) {
      return new Decision.Refuse(Refusal.Reason.QUERY_QUEUE_FULL, full);
    } else if (busy != null || mustAsk) {
      return new Decision.Wait(busy);
    }
    return overdrawn != null ? new Decision.Overdraw(overdrawn) : Decision.RUN;
  }

  /** No statement of a dry run waits to ask a source, so it goes by what the source said last. */
  private boolean hasSlot(Link link, Admission admission, boolean enforce) {
    return dispatcher.isOpen(link, admission)
        && (enforce || !link.instance().source().isExhausted());
  }
}
