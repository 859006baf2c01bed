package io.sluice.internal.queue;

import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The instances in which something will change by time alone, each with its earliest such time. */
final class Alarms {
  static final class Alarm implements Comparable<Alarm> {
    private final long at;
    private final long id;
    private final QueueInstance instance;

    private Alarm(long at, long id, QueueInstance instance) {
      this.at = at;
      this.id = id;
      this.instance = instance;
    }

    @Override
    public int compareTo(Alarm other) {
      return at != other.at ? Long.signum(at - other.at) : Long.compare(id, other.id);
    }
  }

  private final TreeSet<Alarm> pending = new TreeSet<>();
  private final Runnable onEarlier;
  private long ids;

  Alarms(Runnable onEarlier) {
    this.onEarlier = onEarlier;
  }

  void set(QueueInstance instance, long at) {
    Alarm old = instance.alarm;
    if (old != null && old.at - at <= 0) {
      return;
    }
    clear(instance);
    Alarm alarm = new Alarm(at, ids++, instance);
    instance.alarm = alarm;
    pending.add(alarm);
    if (pending.first() == alarm) {
      onEarlier.run();
    }
  }

  void clear(QueueInstance instance) {
    if (instance.alarm != null) {
      pending.remove(instance.alarm);
      instance.alarm = null;
    }
  }

  @Nullable QueueInstance pollDue(long now) {
    if (untilNext(now) > 0) {
      return null;
    }
    QueueInstance instance = pending.first().instance;
    clear(instance);
    return instance;
  }

  long untilNext(long now) {
    return pending.isEmpty() ? Chain.FOREVER : pending.first().at - now;
  }
}
