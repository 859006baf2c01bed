package io.sluice.internal.admin.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.SluiceRuntime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The meters of all engines in one registry. Unlike beans they stay when an engine stops, as its
 * totals do, so that a quiet minute breaks no series.
 */
public final class MicrometerMeters implements Consumer<Engine>, AutoCloseable {
  /** Micrometer holds what a counter reads only weakly, so this keeps it. */
  private record Registered(Meter meter, Supplier<Number> value) {}

  private final MeterRegistry registry;
  private final ReentrantLock lock = new ReentrantLock();

  // Guarded by the lock. An engine's meters are kept by template id, and its own under "".
  private final Map<Engine, Map<String, List<Registered>>> engines = new HashMap<>();
  private boolean closed;

  private MicrometerMeters(MeterRegistry registry) {
    this.registry = registry;
  }

  public static MicrometerMeters bind(MeterRegistry registry) {
    MicrometerMeters meters = new MicrometerMeters(registry);
    SluiceRuntime.get().addObserver(meters);
    return meters;
  }

  @Override
  public void accept(Engine engine) {
    lock.lock();
    try {
      if (closed) {
        return;
      }
      Map<String, List<Registered>> groups = engines.computeIfAbsent(engine, e -> new HashMap<>());
      if (engine.isReleased()) {
        groups.values().forEach(this::remove);
        engines.remove(engine);
        return;
      }
      groups.computeIfAbsent("", id -> ofEngine(engine));
      for (QueueSpec queue : engine.policy().queues()) {
        groups.computeIfAbsent(queue.id(), id -> ofQueue(engine, queue));
      }
      for (String id : List.copyOf(groups.keySet())) {
        if (!id.isEmpty() && engine.policy().queue(id) == null) {
          remove(Objects.requireNonNull(groups.remove(id)));
        }
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    SluiceRuntime.get().removeObserver(this);
    lock.lock();
    try {
      closed = true;
      engines.values().forEach(groups -> groups.values().forEach(this::remove));
      engines.clear();
    } finally {
      lock.unlock();
    }
  }

  private List<Registered> ofEngine(Engine engine) {
    Tags tags = Tags.of("name", engine.name());
    return Metric.OF_ENGINE.stream()
        .map(metric -> register("sluice.", metric, tags, () -> metric.value().apply(engine)))
        .toList();
  }

  private List<Registered> ofQueue(Engine engine, QueueSpec queue) {
    Tags tags =
        Tags.of(
            "name", engine.name(), "kind", QueueMetricReader.kind(queue), "queue", queue.name());
    QueueMetricReader reader = new QueueMetricReader(engine, queue);
    return Metric.OF_QUEUE.stream()
        .map(metric -> register("sluice.queue.", metric, tags, () -> reader.read(metric)))
        .toList();
  }

  private Registered register(String prefix, Metric<?> metric, Tags tags, Supplier<Number> value) {
    // Each registry has its own unit of time, and adds it to the name.
    String name = prefix + metric.name().replaceFirst("_ms$", "").replace('_', '.');
    String meaning = metric.description();
    Meter meter;
    if (metric.total()) {
      meter =
          FunctionCounter.builder(name, value, read -> read.get().doubleValue())
              .description(meaning)
              .tags(tags)
              .register(registry);
    } else if (metric.isTime()) {
      meter =
          TimeGauge.builder(name, value, TimeUnit.MILLISECONDS)
              .description(meaning)
              .tags(tags)
              .register(registry);
    } else {
      meter = Gauge.builder(name, value).description(meaning).tags(tags).register(registry);
    }
    return new Registered(meter, value);
  }

  private void remove(List<Registered> meters) {
    meters.forEach(registered -> registry.remove(registered.meter));
  }
}
