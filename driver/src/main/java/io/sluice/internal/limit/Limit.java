package io.sluice.internal.limit;

import org.jspecify.annotations.Nullable;

/** The number of slots of one queue instance. A fixed limit ignores all that it is told. */
public interface Limit {
  /**
   * The use of a queue, over all processes that share it.
   *
   * @param sampledShare the part of that use which is this process's, and so is seen in samples
   * @param movedElsewhere whether a slot has changed hands in another process lately
   */
  record Load(int running, int waiting, double sampledShare, boolean movedElsewhere) {}

  static Limit fixed(int slots) {
    return () -> slots;
  }

  int slots();

  /** Returns whether the statement that is about to run should be timed. */
  default boolean wantsSample() {
    return false;
  }

  /** A slot was taken, and this many are now held. */
  default void taken(int running) {}

  /** A statement has ended. Its time in the database is negative if it was not timed. */
  default void ended(long fingerprint, long nanos, int running) {}

  /** Called about every 100 ms. The load is null while another process sets the limit. */
  default void tick(long now, @Nullable Load load) {}

  /** Continues from a value that another process has set. */
  default void adopt(int slots) {}
}
