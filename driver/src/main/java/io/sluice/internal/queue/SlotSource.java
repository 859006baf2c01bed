package io.sluice.internal.queue;

import io.sluice.internal.limit.Limit;
import org.jspecify.annotations.Nullable;

/**
 * Where one instance gets its slots from. By default they are all this process's own. A source that
 * divides them among processes must allow each slot before it is taken, and knows what the other
 * processes use. All methods are called under the scheduler's lock.
 */
public interface SlotSource {
  SlotSource LOCAL = new SlotSource() {};

  /** Supplies the sources of the queues that a policy marks as shared. */
  interface Provider {
    SlotSource open(QueueInstance instance);

    /** A statement has arrived, and has not found all its slots at once. */
    default void enqueued(Admission admission) {}
  }

  /** Returns the limit that applies in this process, given the instance's own. */
  default int limit(int own) {
    return own;
  }

  /** Returns the part of the instance's rate that this process may use by itself. */
  default int rate(int whole) {
    return whole;
  }

  /** Returns whether a waiter, or with null a new statement, may take a free slot now. */
  default boolean allows(@Nullable Admission waiter, boolean batch) {
    return true;
  }

  /** Returns whether it has yet to find out if there is a slot for a waiter of that priority. */
  default boolean isUndecided(boolean batch) {
    return false;
  }

  /** Returns whether {@link #next} says who gets a free slot, in place of the waiting room. */
  default boolean choosesNext() {
    return false;
  }

  default @Nullable Admission next() {
    return null;
  }

  default void taken(Admission admission) {}

  default void freed() {}

  /** Anything else about the instance has changed. */
  default void changed() {}

  default int heldElsewhere() {
    return 0;
  }

  default int waitingElsewhere() {
    return 0;
  }

  /** Returns whether this process and the others have used up the rate between them. */
  default boolean isOverRate() {
    return false;
  }

  /** Returns whether this process and the others hold every slot between them. */
  default boolean isExhausted() {
    return false;
  }

  /** Returns the load to adjust a dynamic limit by, or null if another process adjusts it. */
  default Limit.@Nullable Load load(int running, int waiting) {
    return new Limit.Load(running, waiting, 1, false);
  }

  /** Returns whether it still needs the instance, though no statement has a place there. */
  default boolean isActive() {
    return false;
  }
}
