package io.sluice.internal.queue;

import io.sluice.internal.limit.DynamicLimit;
import io.sluice.internal.policy.QueueSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue of the policy: its instances, and the totals that outlive them and every reload. */
final class Template {
  final Directory<QueueInstance> instances = new Directory<>();
  final long[] totals = new long[Counter.COUNT];
  QueueSpec spec;

  /** Whether the policy has lost it. It stays for as long as work runs in it. */
  boolean removed;

  private @Nullable WaitTimes waitTimes;

  Template(QueueSpec spec) {
    this.spec = spec;
  }

  void recordWait(long nanos, long now) {
    if (waitTimes == null) {
      waitTimes = new WaitTimes(now);
    }
    waitTimes.record(nanos, now);
  }

  /**
   * Adds a row for each instance in use. What the others have counted goes in a row under the
   * template's own name, so that every column adds up.
   */
  void describe(List<QueueState> rows, long now) {
    QueueState.Waits waits = waits(now);
    long[] rest = totals.clone();
    boolean described = false;
    for (QueueInstance instance : instances.values()) {
      boolean sole = instance.isSole();
      if ((sole && !removed) || instance.isInUse(now)) {
        long[] counts = sole ? totals : instance.totals;
        rows.add(
            new QueueState(
                instance.name(),
                instance.key(),
                spec,
                instance.running(),
                instance.waiting(),
                instance.limit(),
                new Totals(counts),
                waits));
        described = true;
        for (int i = 0; i < rest.length; i++) {
          rest[i] -= counts[i];
        }
      }
    }
    if (!removed && (!described || (spec.isTemplate() && !new Totals(rest).isEmpty()))) {
      String key = spec.isTemplate() ? null : spec.name();
      rows.add(
          new QueueState(spec.name(), key, spec, 0, 0, firstLimit(now), new Totals(rest), waits));
    }
  }

  Summary summarize(long now) {
    int inUse = 0;
    int running = 0;
    int waiting = 0;
    int limit = 0;
    for (QueueInstance instance : instances.values()) {
      inUse += instance.isInUse(now) ? 1 : 0;
      running += instance.running();
      waiting += instance.waiting();
      limit = Math.max(limit, instance.limit());
    }
    limit = limit == 0 ? firstLimit(now) : limit;
    return new Summary(
        inUse, running, waiting, limit, spec.paused(), new Totals(totals), waits(now));
  }

  private QueueState.Waits waits(long now) {
    return waitTimes == null ? QueueState.Waits.NONE : waitTimes.percentiles(now);
  }

  /** The limit that a new instance would have. */
  private int firstLimit(long now) {
    return spec.dynamic()
        ? new DynamicLimit(spec.maxConcurrent(), now).limit()
        : spec.maxConcurrent();
  }
}
