package io.sluice.internal.queue;

import io.sluice.internal.flow.Flow;
import io.sluice.internal.support.CachedClock;
import java.util.concurrent.TimeUnit;

/**
 * The size of the one pool that a dynamic queue stands in front of. Statements beyond it wait in
 * the queue, where they are ordered, and not in the pool.
 *
 * <p>While slots change hands thousands of times a second, nobody waits for long anywhere. Handing
 * each slot to a parked thread would then cost a third of the throughput, so the pool does the
 * queueing.
 */
final class PoolCeiling {
  /** A pool of this size or more can spare a connection for less than a tenth of its throughput. */
  private static final int LARGE = 12;

  /** How long the last connection is kept from a lone waiter, in case a backlog follows it. */
  private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(100);

  // The turnover is brisk if this many slots are freed within this time.
  private static final int BATCH = 64;
  private static final long BRISK = TimeUnit.MILLISECONDS.toNanos(30);

  private final int size;
  private int freed;
  private long batchBeganAt;
  private boolean brisk;

  PoolCeiling(int size, long now) {
    this.size = size;
    batchBeganAt = now;
  }

  void slotFreed(CachedClock clock) {
    if (++freed == BATCH) {
      brisk = clock.read() - batchBeganAt < BRISK;
      batchBeganAt = clock.now();
      freed = 0;
    }
  }

  /** Returns whether statements may go on to the pool beyond its size. */
  boolean isLifted(long now) {
    return brisk && now - batchBeganAt < BRISK;
  }

  /**
   * Returns whether the last connection is kept from a flow. It is for flows that have none, unless
   * the bare pool would have been enough for everybody.
   */
  boolean withholds(Flow flow, int running, int waiting, long waited) {
    return size >= LARGE
        && running >= size - 1
        && flow.running() > 0
        && (running + waiting > size || waited < GRACE);
  }
}
