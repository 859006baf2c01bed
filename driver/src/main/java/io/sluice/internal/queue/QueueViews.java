package io.sluice.internal.queue;

import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.stats.QueueState;
import io.sluice.internal.queue.stats.Summary;
import io.sluice.internal.queue.stats.Totals;
import io.sluice.internal.queue.stats.WaitTimes;
import io.sluice.internal.support.CachedClock;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies the state of the queues for views and metrics. The methods take the lock themselves, for a
 * slice of the instances at a time, so the rows of a large view date from different moments.
 */
public final class QueueViews {
  private final SchedulerLock lock;
  private final InstanceRegistry registry;
  private final CachedClock clock;

  QueueViews(SchedulerLock lock, InstanceRegistry registry) {
    this.lock = lock;
    this.registry = registry;
    clock = registry.clock();
  }

  /** Returns a row for each instance in use, and for each template that needs one of its own. */
  public List<QueueState> describe() {
    List<QueueState> rows = new ArrayList<>();
    for (QueueTemplate template : lock.get(registry::templates)) {
      rows.addAll(describe(template));
      lock.letOthersIn();
    }
    return rows;
  }

  private List<QueueState> describe(QueueTemplate template) {
    WaitTimes.Percentiles waits = lock.get(() -> template.waits(clock.read()));
    List<QueueState> rows = new ArrayList<>();
    Totals described = new Totals();
    lock.forEach(
        lock.get(template::instances),
        instance -> {
          if (instance.isInUse() || (instance.isSole() && !template.isRemoved())) {
            Totals totals = instance.isSole() ? template.totals() : instance.totals();
            described.addAll(totals, 1);
            rows.add(
                new QueueState(
                    instance.name(),
                    instance.key(),
                    instance.spec(),
                    instance.running(),
                    instance.waiting(),
                    instance.limit(),
                    totals.copy(),
                    waits));
          }
        });
    lock.run(
        () -> {
          // What the other instances have counted goes in the template's row, so columns add up.
          QueueSpec spec = template.spec();
          Totals rest = template.totals().copy().addAll(described, -1);
          if (!template.isRemoved()
              && (rows.isEmpty() || (spec.isTemplate() && !rest.asMap().isEmpty()))) {
            String key = spec.isTemplate() ? null : spec.name();
            rows.add(
                new QueueState(spec.name(), key, spec, 0, 0, firstLimit(template), rest, waits));
          }
        });
    return rows;
  }

  /** Adds up the instances of one template. One that has left the policy has only zeros. */
  public Summary summarize(String templateId) {
    QueueTemplate template = lock.get(() -> registry.template(templateId));
    if (template == null) {
      return new Summary(0, 0, 0, 0, false, new Totals(), WaitTimes.Percentiles.NONE);
    }
    Sum sum = new Sum();
    lock.run(clock::read);
    lock.forEach(lock.get(template::instances), sum::add);
    return lock.get(
        () ->
            new Summary(
                sum.inUse,
                sum.running,
                sum.waiting,
                sum.limit == 0 ? firstLimit(template) : sum.limit,
                template.spec().paused(),
                template.totals().copy(),
                template.waits(clock.now())));
  }

  private int firstLimit(QueueTemplate template) {
    return template.limit(null, registry.poolSize(), clock.now()).slots();
  }

  private static final class Sum {
    private int inUse;
    private int running;
    private int waiting;
    private int limit;

    void add(QueueInstance instance) {
      inUse += instance.isInUse() ? 1 : 0;
      running += instance.running();
      waiting += instance.waiting();
      limit = Math.max(limit, instance.limit());
    }
  }
}
