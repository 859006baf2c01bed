package io.sluice.internal.queue;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the waiters of a shared instance that the store is told of. Which project is next depends
 * on what runs elsewhere, so they come from the head of every line, not just the first.
 */
final class Wants {
  /** Of each kind. Where all of them are granted, the next call follows at once. */
  private static final int MOST = 32;

  private final QueueInstance instance;
  private final long now;
  private final List<Demand.Want> wants = new ArrayList<>();

  private Wants(QueueInstance instance, long now) {
    this.instance = instance;
    this.now = now;
  }

  /** The early ones wait at an earlier queue of their chain. */
  static List<Demand.Want> of(QueueInstance instance, List<Admission> early, long now) {
    List<Admission> interactive = heads(instance.root.interactive, instance.limit());
    List<Admission> batch = new ArrayList<>();
    if (interactive.size() == instance.root.waiting(false)) {
      batch = heads(instance.root.batch, instance.limit());
    }
    Admission starved = instance.room == null ? null : instance.room.starved(now);
    if (starved != null && !batch.contains(starved)) {
      batch.add(starved);
    }
    for (Admission admission : early.subList(0, Math.min(early.size(), MOST))) {
      (admission.links[admission.taken].batch() ? batch : interactive).add(admission);
    }
    Wants wants = new Wants(instance, now);
    wants.add(interactive, starved);
    wants.add(batch, starved);
    return wants.wants;
  }

  private static List<Admission> heads(@Nullable Line line, int limit) {
    List<Admission> heads = new ArrayList<>();
    if (line != null) {
      collect(line, MOST, limit, heads);
    }
    return heads;
  }

  private static void collect(Line line, int most, int limit, List<Admission> heads) {
    int end = heads.size() + Math.min(most, limit);
    for (Admission waiter : line.own) {
      if (heads.size() == end) {
        break;
      }
      heads.add(waiter);
    }
    end = heads.size() + most;
    for (Line child : line.children) {
      if (heads.size() >= end) {
        break;
      }
      collect(child, Math.max(1, most / line.children.size()), limit, heads);
    }
  }

  private void add(List<Admission> waiters, @Nullable Admission starved) {
    for (Admission waiter : waiters) {
      int step = waiter.taken;
      while (waiter.links[step].instance() != instance) {
        step++;
      }
      Link link = waiter.links[step];
      wants.add(
          new Demand.Want(
              waiter,
              waiter.arrival,
              now - waiter.waitingSince,
              link.project().key,
              link.share().key,
              link.project().weight,
              link.batch(),
              waiter == starved,
              step > waiter.taken));
    }
  }
}
