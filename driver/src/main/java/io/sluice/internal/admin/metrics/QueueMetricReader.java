package io.sluice.internal.admin.metrics;

import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.Summary;
import io.sluice.internal.runtime.Engine;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the metrics of one template. */
final class QueueMetricReader {
  /** Each metric is asked for by itself, and adding up more instances than this takes a while. */
  private static final int FEW_INSTANCES = 1000;

  private static final long REUSE = TimeUnit.SECONDS.toNanos(1);

  private record Reading(Summary summary, long at) {}

  private final Engine engine;
  private final String id;
  private volatile @Nullable Reading last;

  QueueMetricReader(Engine engine, QueueSpec queue) {
    this.engine = engine;
    id = queue.id();
  }

  /** What tells a reservation from a queue of the same name. */
  static String kind(QueueSpec queue) {
    return queue.kind().name().toLowerCase(Locale.ROOT);
  }

  Number read(Metric<Summary> metric) {
    Reading reading = last;
    if (reading == null
        || reading.summary.instances() <= FEW_INSTANCES
        || System.nanoTime() - reading.at >= REUSE) {
      reading = new Reading(engine.operations().summary(id), System.nanoTime());
      last = reading;
    }
    return metric.value().apply(reading.summary);
  }
}
