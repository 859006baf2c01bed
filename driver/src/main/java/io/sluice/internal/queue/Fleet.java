package io.sluice.internal.queue;

import org.jspecify.annotations.Nullable;

/**
 * The other processes, as a scheduler with a store sees them. In a shared instance a free slot is
 * not enough: its {@link Quota} must allow it too. Called under the scheduler's lock.
 */
public interface Fleet {
  /** The slots of one instance that this process may use. */
  interface Quota {
    /** Whether the admission may have a slot now. */
    boolean allows(Admission admission, boolean batch);

    /** A waiter at this instance that has been granted a slot by name. */
    @Nullable Admission granted();

    void taken(Admission admission);

    void freed();

    /** Anything else about the instance has changed. */
    void changed();

    /** Whether the store last said that it has no slot for such a waiter. */
    boolean isFull(boolean batch);

    /** Whether other processes were last heard to wait. */
    boolean isContended();

    /** Whether the store has yet to hear that the instance is out of use. */
    boolean isActive();
  }

  Quota quota(SharedQueue queue);

  /** The admission has begun to wait. */
  void enqueued(Admission admission);

  /** 0 while the store decides; while it is away, how many processes divide each limit. */
  int divisor();
}
