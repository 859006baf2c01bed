package io.sluice.internal.queue;

import org.jspecify.annotations.Nullable;

/** What becomes of a statement that asks for an admission. The {@link Decider} makes these. */
public sealed interface Decision {
  Decision RUN = new Run();

  /** Every queue of the chain has a slot for it. */
  record Run() implements Decision {}

  /** It runs over the limit of this queue, and perhaps of later ones, as a wait could deadlock. */
  record Overdraw(QueueInstance queue) implements Decision {}

  /**
   * It waits.
   *
   * @param queue the first that has no slot for it, or null if it only waits for a {@link
   *     SlotSource} to say whether there is one
   */
  record Wait(@Nullable QueueInstance queue) implements Decision {}

  /** A queue has no place for it, or has no slot while the statement may not or can't wait. */
  record Refuse(Refusal.Reason reason, QueueInstance queue) implements Decision {}

  /** It can't be queued at all, for a reason that lies in no one queue. */
  record Reject(Refusal refusal) implements Decision {}
}
