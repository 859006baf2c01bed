package io.sluice.internal.queue.stats;

/**
 * All instances of one template added up, for its metrics.
 *
 * @param instances the number that are in use
 * @param limit the highest limit that one of them has
 */
public record Summary(
    int instances,
    int running,
    int waiting,
    int limit,
    boolean paused,
    Totals totals,
    WaitTimes.Percentiles waits) {

  public long total(Counter counter) {
    return totals.get(counter);
  }
}
