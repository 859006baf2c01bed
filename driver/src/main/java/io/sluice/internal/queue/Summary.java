package io.sluice.internal.queue;

import java.util.Map;

/**
 * All instances of one template together, at one moment.
 *
 * @param instances those in use
 * @param limit the highest that one of them has now
 */
public record Summary(
    int instances,
    int running,
    int waiting,
    int limit,
    boolean paused,
    Map<Counter, Long> totals,
    QueueState.Waits waits) {
  /** Of a template that has left the policy. */
  static final Summary NONE = new Summary(0, 0, 0, 0, false, Map.of(), QueueState.Waits.NONE);

  public long total(Counter counter) {
    return totals.getOrDefault(counter, 0L);
  }
}
