package io.sluice;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.sluice.internal.admin.metrics.MicrometerMeters;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Micrometer meters for every set of queues in this JVM, now or later. They are read when the
 * registry asks, and cost a statement nothing. This is the only class that needs Micrometer.
 *
 * <pre>{@code
 * new SluiceMetrics().bindTo(registry);
 * }</pre>
 */
public final class SluiceMetrics implements MeterBinder, AutoCloseable {
  private final Queue<MicrometerMeters> bound = new ConcurrentLinkedQueue<>();

  public SluiceMetrics() {}

  @Override
  public void bindTo(MeterRegistry registry) {
    bound.add(MicrometerMeters.bind(registry));
  }

  /** Removes the meters from each registry that it was bound to. */
  @Override
  public void close() {
    for (MicrometerMeters meters = bound.poll(); meters != null; meters = bound.poll()) {
      meters.close();
    }
  }
}
