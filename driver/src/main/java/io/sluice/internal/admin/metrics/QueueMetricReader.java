package io.sluice.internal.admin.metrics;

import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.stats.Summary;
import io.sluice.internal.runtime.Engine;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the metrics of one queue, summed over its instances. */
final class QueueMetricReader {
  /** Each metric is read separately, so a sum over more instances than this is cached briefly. */
  private static final int FEW_INSTANCES = 1000;

  private static final long CACHE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Reading(Summary summary, long at) {}

  private final Engine engine;
  private final String id;
  private volatile @Nullable Reading last;

  QueueMetricReader(Engine engine, QueueSpec queue) {
    this.engine = engine;
    id = queue.id();
  }

  /** Returns the label that tells a reservation from a queue of the same name. */
  static String kind(QueueSpec queue) {
    return queue.kind().name().toLowerCase(Locale.ROOT);
  }

  Number read(Metric<Summary> metric) {
    Reading reading = last;
    if (reading == null
        || reading.summary.instances() <= FEW_INSTANCES
        || System.nanoTime() - reading.at >= CACHE_NANOS) {
      reading = new Reading(engine.scheduler().views().summarize(id), System.nanoTime());
      last = reading;
    }
    return metric.value().apply(reading.summary);
  }
}
