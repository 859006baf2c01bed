package io.sluice.internal.limit;

import io.sluice.internal.flow.Flow;
import org.jspecify.annotations.Nullable;

/** The number of slots of one queue instance. A fixed limit ignores all that it is told. */
public interface Limit {
  /**
   * The use of a queue, over all processes that share it.
   *
   * @param ownShare the part of that use which is this process's, and so is seen in its samples
   * @param movedElsewhere whether a slot has changed hands in another process lately
   */
  record Load(int running, int waiting, double ownShare, boolean movedElsewhere) {}

  /**
   * The timings of one admission, in nanoseconds.
   *
   * @param held how long it held its slots, or a negative number if it never started
   * @param idle for how much of that time the database had nothing to do for it
   * @param statement how long its first statement took, or a negative number if that failed
   * @param spent the share of the time to its request's deadline that has gone by since the request
   *     first ran, or a negative number if it has no deadline
   */
  record Sample(long held, long idle, long statement, double spent) {}

  static Limit fixed(int slots) {
    return () -> slots;
  }

  /** Returns the limit as users see it. */
  int slots();

  /** Returns the number of slots that no flow may exceed. */
  default int ceiling() {
    return slots();
  }

  /** Returns whether a statement of the flow may have a slot, while this many are held. */
  default boolean allows(Flow flow, int running) {
    return running < slots();
  }

  /**
   * A slot was taken, and this many are now held.
   *
   * @param timed whether the admission is timed anyway
   * @return whether it must be timed, and {@link #freed} be told of its end
   */
  default boolean taken(Flow flow, boolean timed, int running, long now) {
    return false;
  }

  default void freed(Flow flow, Sample sample, long now) {}

  /** Called about every 100 ms. The load is null while another process sets the limit. */
  default void tick(long now, @Nullable Load load) {}

  /** Continues from a value that another process has set. */
  default void adopt(int slots, long now) {}
}
