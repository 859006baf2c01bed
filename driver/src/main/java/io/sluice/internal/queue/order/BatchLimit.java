package io.sluice.internal.queue.order;

import java.util.concurrent.TimeUnit;

/**
 * How much batch work one instance may run: the slots that interactive work has not needed lately,
 * divided by weight among the projects that have batch work.
 */
final class BatchLimit {
  /** The peak of interactive work is remembered for between one and two of these periods. */
  private static final long PERIOD = TimeUnit.SECONDS.toNanos(3);

  private int running;
  private long totalWeight;
  private int peak;
  private int previousPeak;
  private long periodStart;

  BatchLimit(long now) {
    periodStart = now;
  }

  int running() {
    return running;
  }

  void addPlaces(Share project, int change) {
    totalWeight += project.addBatchPlaces(change);
  }

  void addRunning(Share project, int change) {
    running += change;
    project.addBatchRunning(change);
  }

  /** Returns the most interactive work that has run lately. Call it before any slot is freed. */
  int interactivePeak(int allRunning, long now) {
    if (now - periodStart >= PERIOD) {
      previousPeak = now - periodStart < 2 * PERIOD ? peak : 0;
      peak = 0;
      // Periods keep their rhythm. If one began only now, a peak could be kept for three of them.
      periodStart = now - (now - periodStart) % PERIOD;
    }
    peak = Math.max(peak, allRunning - running);
    return Math.max(peak, previousPeak);
  }

  /** One slot of several is always left, so that interactive work never waits for batch alone. */
  boolean hasRoom(int limit) {
    return running < Math.max(1, limit - 1);
  }

  boolean allows(Share project, int limit, int allRunning, long now) {
    if (!hasRoom(limit)) {
      return false;
    }
    if (project.batchRunning() == 0) {
      return true;
    }
    long spare = (long) limit - interactivePeak(allRunning, now);
    return running < spare && project.batchRunning() * totalWeight < spare * project.batchWeight();
  }
}
