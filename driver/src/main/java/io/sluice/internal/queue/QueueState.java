package io.sluice.internal.queue;

import io.sluice.internal.policy.QueueSpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One instance, or one template, at one moment.
 *
 * @param key see {@link QueueInstance#key}; null for a template
 * @param limit the limit now, which for a dynamic queue moves
 * @param waits those of the whole template
 */
public record QueueState(
    String name,
    @Nullable String key,
    QueueSpec spec,
    int running,
    int waiting,
    int limit,
    Map<Counter, Long> totals,
    Waits waits) {

  /** Percentiles, in milliseconds, among the statements that waited in the last minute or two. */
  public record Waits(double p50, double p95, double p99) {
    static final Waits NONE = new Waits(0, 0, 0);
  }

  public long total(Counter counter) {
    return totals.getOrDefault(counter, 0L);
  }
}
