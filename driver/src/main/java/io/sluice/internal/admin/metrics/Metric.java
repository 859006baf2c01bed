package io.sluice.internal.admin.metrics;

import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.queue.stats.Summary;
import io.sluice.internal.runtime.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * One figure of an engine or a template, for JMX and Micrometer alike.
 *
 * @param name in lower case, with underscores
 * @param total whether it only ever grows
 */
record Metric<S>(String name, String description, boolean total, Function<S, Number> value) {
  static final List<Metric<Engine>> OF_ENGINE =
      List.of(
          new Metric<>(
              "rejected",
              "Statements refused by a deny rule, or for matching no rule",
              true,
              engine -> engine.sessions().rejected()),
          new Metric<>(
              "would_reject",
              "In a dry run, statements that would have been rejected",
              true,
              engine -> engine.sessions().wouldReject()),
          gauge("dry_run", "1 while enforce is false", e -> e.policy().enforce() ? 0L : 1L),
          gauge(
              "policy_broken",
              "1 while the policy's file can't be loaded",
              engine -> engine.policies().fault() == null ? 0L : 1L));

  static final List<Metric<Summary>> OF_QUEUE = ofQueue();

  /** Whether the value is a time in milliseconds, rather than a count. */
  boolean isTime() {
    return name.endsWith("_ms");
  }

  private static List<Metric<Summary>> ofQueue() {
    List<Metric<Summary>> all = new ArrayList<>();
    all.add(gauge("running", "Slots that are held", queue -> (long) queue.running()));
    all.add(gauge("waiting", "Statements that wait here", queue -> (long) queue.waiting()));
    all.add(gauge("max_concurrent", "The highest limit of an instance", q -> (long) q.limit()));
    all.add(gauge("instances", "Instances in use", queue -> (long) queue.instances()));
    all.add(gauge("paused", "1 while paused", queue -> queue.paused() ? 1L : 0L));
    for (Counter counter : Counter.values()) {
      String name = counter.name().toLowerCase(Locale.ROOT);
      all.add(new Metric<>(name, counter.meaning(), true, q -> q.total(counter)));
    }
    all.add(gauge("wait_p50_ms", "Median of recent waits", queue -> queue.waits().p50()));
    all.add(gauge("wait_p95_ms", "95th percentile of recent waits", q -> q.waits().p95()));
    all.add(gauge("wait_p99_ms", "99th percentile of recent waits", q -> q.waits().p99()));
    return List.copyOf(all);
  }

  private static <S> Metric<S> gauge(String name, String description, Function<S, Number> value) {
    return new Metric<>(name, description, false, value);
  }
}
