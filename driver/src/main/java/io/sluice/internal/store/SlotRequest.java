package io.sluice.internal.store;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.order.Share;
import io.sluice.internal.queue.order.Waiter;
import io.sluice.internal.queue.order.WaitingRoom;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One waiter, as the store is told of it.
 *
 * @param ticket names this one wait of the admission
 * @param starved whether it is batch work that has waited long enough to go first
 * @param early whether it still waits at an earlier queue. Asking ahead lets a statement that finds
 *     room get its whole chain in one sync
 */
public record SlotRequest(
    Admission admission,
    long ticket,
    long waited,
    String project,
    String partition,
    int weight,
    boolean batch,
    boolean starved,
    boolean early) {

  /** The most that are sent of each priority. If all are granted, the next sync follows at once. */
  private static final int MAX_REQUESTS = 32;

  boolean isStillWaiting() {
    return admission.isWaiting() && admission.arrival() == ticket;
  }

  /**
   * Picks an instance's requests. Which project is next depends on what runs in other processes, so
   * they come from the head of every project's line, and not only from the first.
   */
  static List<SlotRequest> of(QueueInstance instance, List<Admission> early, long now) {
    WaitingRoom room = instance.room();
    List<Waiter> interactive = room.heads(false, MAX_REQUESTS, instance.limit());
    List<Waiter> batch = new ArrayList<>();
    if (interactive.size() == room.root().waiting(false)) {
      batch = room.heads(true, MAX_REQUESTS, instance.limit());
    }
    Waiter starved = room.starved(now);
    if (starved != null && !batch.contains(starved)) {
      batch.add(starved);
    }
    for (Admission waiter : early.subList(0, Math.min(early.size(), MAX_REQUESTS))) {
      (waiter.isBatch() ? batch : interactive).add(waiter);
    }
    return Stream.concat(interactive.stream(), batch.stream())
        .map(waiter -> of((Admission) waiter, instance, waiter == starved, now))
        .toList();
  }

  private static SlotRequest of(
      Admission waiter, QueueInstance instance, boolean starved, long now) {
    int step = waiter.step();
    while (waiter.links().get(step).instance() != instance) {
      step++;
    }
    Share share = waiter.links().get(step).share();
    return new SlotRequest(
        waiter,
        waiter.arrival(),
        now - waiter.enteredRoomAt(),
        share.project().name(),
        share.name(),
        share.project().weight(),
        waiter.isBatch(),
        starved,
        step > waiter.step());
  }
}
