package io.sluice.internal.queue;

import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.policy.Route;
import io.sluice.internal.queue.Refusal.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** What a new policy does to those who wait, whether it came from the file or from an ALTER. */
final class PolicyChange {
  private PolicyChange() {}

  static void moveWaiters(Scheduler scheduler) {
    List<Admission> waiters = new ArrayList<>();
    for (QueueInstance instance : scheduler.liveInstances()) {
      waiters.addAll(instance.waiters());
    }
    waiters.sort(Admission.BY_ARRIVAL);
    for (Admission waiter : waiters) {
      move(scheduler, waiter);
    }
  }

  private static void move(Scheduler scheduler, Admission waiter) {
    if (!scheduler.policy().enforce()) {
      scheduler.grantNow(waiter, false);
      return;
    }
    Chain chain = Objects.requireNonNull(waiter.chain);
    String project = chain.route().request().project();
    boolean reroute = false;
    for (Link link : waiter.links) {
      Template template = link.instance().template;
      boolean reservation = template.spec.kind() == QueueSpec.Kind.RESERVATION;
      if (reservation && template.removed) {
        String detail =
            "reservation \"%s\" was deleted while the statement waited for it. Run it again."
                .formatted(template.spec.name());
        refuse(scheduler, waiter, new Refusal(Reason.QUERY_CANCELLED, detail));
        return;
      }
      reroute |=
          template.removed
              || (reservation && scheduler.policy().options(project).reservation() == null);
    }
    if (reroute) {
      reroute(scheduler, waiter, scheduler.current(chain, waiter.owner.waitingSql()));
      return;
    }
    // It keeps its queues, but in the new order: old and new chains must not wait in a circle.
    Link[] ordered = waiter.links.clone();
    Arrays.sort(ordered, Comparator.comparingInt(link -> link.instance().spec().rank()));
    if (!Arrays.equals(ordered, waiter.links)) {
      scheduler.dispatcher.move(waiter, chain, ordered);
    }
  }

  private static void reroute(Scheduler scheduler, Admission waiter, Chain chain) {
    Route route = chain.route();
    String rejection = route.rejection();
    if (rejection != null) {
      refuse(scheduler, waiter, new Refusal(Reason.QUERY_REJECTED, rejection));
    } else {
      waiter.owner.rerouted(chain);
      scheduler.dispatcher.move(waiter, chain, scheduler.instances.resolve(chain));
    }
  }

  private static void refuse(Scheduler scheduler, Admission waiter, Refusal refusal) {
    waiter.waitingAt().count(Counter.CANCELLED);
    scheduler.release(waiter);
    waiter.owner.refused(refusal);
  }
}
