package io.sluice.internal.queue;

import java.util.concurrent.TimeUnit;

/**
 * How much batch work one instance may run: the slots that interactive work has not needed lately,
 * divided by weight among the projects that have batch work.
 */
final class BatchLimit {
  /** Interactive demand is remembered for between one and two of these. */
  static final long LATELY = TimeUnit.SECONDS.toNanos(3);

  private int running;
  private long totalWeight;
  private int peak;
  private int previousPeak;
  private long peakSince;

  BatchLimit(long now) {
    peakSince = now;
  }

  int running() {
    return running;
  }

  void enter(Share project) {
    if (project.batchPlaces++ == 0) {
      project.batchWeight = project.weight;
      totalWeight += project.batchWeight;
    }
  }

  void leave(Share project) {
    if (--project.batchPlaces == 0) {
      totalWeight -= project.batchWeight;
    }
  }

  void addRunning(Share project, int change) {
    running += change;
    project.batchRunning += change;
  }

  /** Notes the interactive part of all that runs. It is enough to call this before each fall. */
  void noteDemand(int allRunning, long now) {
    if (now - peakSince >= LATELY) {
      previousPeak = now - peakSince < 2 * LATELY ? peak : 0;
      peak = 0;
      peakSince = now;
    }
    peak = Math.max(peak, allRunning - running);
  }

  /** The most interactive work that has run lately. */
  int needed(int allRunning, long now) {
    noteDemand(allRunning, now);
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
    if (project.batchRunning == 0) {
      return true;
    }
    long spare = (long) limit - needed(allRunning, now);
    return running < spare && project.batchRunning * totalWeight < spare * project.batchWeight;
  }
}
