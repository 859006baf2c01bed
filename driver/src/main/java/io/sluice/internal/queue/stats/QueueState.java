package io.sluice.internal.queue.stats;

import io.sluice.internal.policy.QueueSpec;
import org.jspecify.annotations.Nullable;

/**
 * One row of {@code SHOW QUEUES}: an instance, or a template, at one moment.
 *
 * @param key tells the instance from the others of its template, and is null for a template
 * @param limit the limit at that moment, which for a dynamic queue moves
 * @param waits those of the whole template
 */
public record QueueState(
    String name,
    @Nullable String key,
    QueueSpec spec,
    int running,
    int waiting,
    int limit,
    Totals totals,
    WaitTimes.Percentiles waits) {

  public long total(Counter counter) {
    return totals.get(counter);
  }
}
