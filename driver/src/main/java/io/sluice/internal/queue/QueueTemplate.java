package io.sluice.internal.queue;

import io.sluice.internal.limit.DynamicLimit;
import io.sluice.internal.limit.Limit;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.stats.Totals;
import io.sluice.internal.queue.stats.WaitTimes;
import io.sluice.internal.support.IndexedSet;
import io.sluice.internal.support.ShrinkingMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue of the policy: its live instances, and the totals that outlast them and each reload. */
final class QueueTemplate {
  private final ShrinkingMap<QueueInstance> byKey = new ShrinkingMap<>();
  private final IndexedSet<QueueInstance> instances = new IndexedSet<>();
  private final Totals totals = new Totals();
  private @Nullable WaitTimes waitTimes;
  private QueueSpec spec;

  /** Whether the policy has lost this queue. The template stays while work runs in it. */
  private boolean removed;

  QueueTemplate(QueueSpec spec) {
    this.spec = spec;
  }

  QueueSpec spec() {
    return spec;
  }

  boolean isRemoved() {
    return removed;
  }

  /** Takes on the queue's definition in a new policy, which is null if it has none. */
  void configure(@Nullable QueueSpec newSpec) {
    removed = newSpec == null;
    spec = newSpec == null ? spec : newSpec;
  }

  /**
   * Returns the limit for an instance. A dynamic limit that it had before keeps what it learned.
   */
  Limit limit(@Nullable Limit before, int poolSize, long now) {
    if (!spec.dynamic()) {
      return Limit.fixed(spec.maxConcurrent());
    }
    DynamicLimit limit = before instanceof DynamicLimit learned ? learned : new DynamicLimit(now);
    int ceiling = spec.maxConcurrent();
    if (poolSize > 0 && !spec.shared() && (ceiling == 0 || poolSize < ceiling)) {
      ceiling = poolSize;
    }
    // A store counts slots and not flows, and a first-come queue lets nobody pass.
    limit.configure(ceiling, spec.fair() && !spec.shared());
    return limit;
  }

  @Nullable QueueInstance find(String key) {
    return byKey.get(key);
  }

  void add(QueueInstance instance) {
    byKey.put(instance.key(), instance);
    instances.add(instance.entry());
  }

  void remove(QueueInstance instance) {
    byKey.remove(instance.key(), instance);
    instances.remove(instance.entry());
  }

  boolean isEmpty() {
    return instances.isEmpty();
  }

  List<QueueInstance> instances() {
    return instances.snapshot();
  }

  Totals totals() {
    return totals;
  }

  void recordWait(long nanos, long now) {
    waitTimes = waitTimes == null ? new WaitTimes(now) : waitTimes;
    waitTimes.record(nanos, now);
  }

  WaitTimes.Percentiles waits(long now) {
    return waitTimes == null ? WaitTimes.Percentiles.NONE : waitTimes.percentiles(now);
  }
}
