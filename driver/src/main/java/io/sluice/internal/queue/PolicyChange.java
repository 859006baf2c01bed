package io.sluice.internal.queue;

import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.stats.Counter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings the instances and the waiters in line with a new policy, whether that came from the file
 * or from an {@code ALTER}. New statements already go by the new policy, and run meanwhile.
 */
final class PolicyChange {
  private static final Comparator<Link> BY_RANK =
      (a, b) -> Integer.compare(a.instance().spec().rank(), b.instance().spec().rank());

  /**
   * A waiter that can't stay as it is.
   *
   * @param arrival tells this wait from a later one of the same connection
   * @param statement null if it keeps its queues
   */
  private record Affected(Admission waiter, long arrival, Chain.@Nullable Source statement) {
    boolean isStillWaiting() {
      return waiter.isWaiting() && waiter.arrival() == arrival;
    }
  }

  private final Scheduler scheduler;
  private final SchedulerLock lock;
  private final InstanceRegistry instances;
  private final Dispatcher dispatcher;
  private final Policy policy;

  PolicyChange(Scheduler scheduler, InstanceRegistry instances, Dispatcher dispatcher) {
    this.scheduler = scheduler;
    this.instances = instances;
    this.dispatcher = dispatcher;
    lock = scheduler.lock();
    policy = scheduler.policy();
  }

  void carryOut() {
    List<QueueInstance> all = scheduler.instances();
    lock.forEach(
        all,
        instance -> {
          instance.configure();
          instances.evictor().consider(instance);
        });

    List<Affected> affected = new ArrayList<>();
    lock.forEach(scheduler.waiters(), waiter -> addIfAffected(waiter, affected));
    affected.sort(Comparator.comparingLong(Affected::arrival));
    List<Runnable> moves = affected.stream().map(this::plan).toList();
    lock.forEachSlice(
        moves, slice -> dispatcher.withoutDispatching(() -> slice.forEach(Runnable::run)));

    for (QueueInstance instance : scheduler.instances()) {
      while (!lock.get(() -> dispatcher.dispatch(instance))) {
        lock.letOthersIn();
      }
      lock.letOthersIn();
    }
  }

  private void addIfAffected(Admission waiter, List<Affected> affected) {
    if (!waiter.isWaiting() || waiter.requireChain().isRoutedBy(policy)) {
      return;
    }
    if (policy.enforce() && hasLostAQueue(waiter)) {
      affected.add(new Affected(waiter, waiter.arrival(), waiter.owner().waitingStatement()));
    } else if (!policy.enforce() || !isInOrder(waiter.links())) {
      affected.add(new Affected(waiter, waiter.arrival(), null));
    }
  }

  /** Does the slow part of a move, and returns the rest, which needs the lock. */
  private Runnable plan(Affected affected) {
    Consumer<Admission> move = this::keepQueues;
    if (affected.statement != null) {
      try {
        Chain chain = affected.statement.route();
        move = waiter -> reroute(waiter, chain);
      } catch (Refusal refusal) {
        move = waiter -> scheduler.refuse(waiter, Counter.CANCELLED, refusal);
      }
    }
    Consumer<Admission> planned = move;
    return () -> {
      if (affected.isStillWaiting()) {
        planned.accept(affected.waiter);
      }
    };
  }

  /** Old and new chains must follow one order of the queues, or they could wait in a circle. */
  private void keepQueues(Admission waiter) {
    if (policy.enforce()) {
      dispatcher.move(
          waiter,
          waiter.requireChain(),
          waiter.links().stream().sorted(BY_RANK).toArray(Link[]::new));
    } else {
      dispatcher.waveThrough(waiter);
    }
  }

  private void reroute(Admission waiter, Chain chain) {
    Refusal deleted = deletedReservation(waiter);
    Refusal refusal = deleted != null ? deleted : chain.rejection();
    if (refusal != null) {
      scheduler.refuse(waiter, Counter.CANCELLED, refusal);
    } else {
      waiter.owner().rerouted(chain);
      dispatcher.move(waiter, chain, instances.resolve(chain));
    }
  }

  private boolean hasLostAQueue(Admission waiter) {
    String project = waiter.requireChain().route().request().project();
    for (Link link : waiter.links()) {
      if (link.instance().template().isRemoved()
          || (isReservation(link) && policy.options(project).reservation() == null)) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Refusal deletedReservation(Admission waiter) {
    for (Link link : waiter.links()) {
      if (isReservation(link) && link.instance().template().isRemoved()) {
        return new Refusal(
            Refusal.Reason.QUERY_CANCELLED,
            "reservation \""
                + link.instance().spec().name()
                + "\" was deleted while the statement waited for it. Run it again.");
      }
    }
    return null;
  }

  private static boolean isReservation(Link link) {
    return link.instance().spec().kind() == QueueSpec.Kind.RESERVATION;
  }

  private static boolean isInOrder(List<Link> links) {
    for (int i = 1; i < links.size(); i++) {
      if (BY_RANK.compare(links.get(i - 1), links.get(i)) > 0) {
        return false;
      }
    }
    return true;
  }
}
