package io.sluice.internal.queue;

import io.sluice.internal.support.Nanos;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The instances in which something will change by time alone, each with its earliest such time. */
final class Alarms {
  private record Alarm(long at, long id, QueueInstance instance) implements Comparable<Alarm> {
    @Override
    public int compareTo(Alarm other) {
      return at != other.at ? Long.signum(at - other.at) : Long.compare(id, other.id);
    }
  }

  private final TreeSet<Alarm> byTime = new TreeSet<>();
  private final Map<QueueInstance, Alarm> byInstance = new HashMap<>();
  private final Runnable onEarlier;
  private long lastId;

  /**
   * @param onEarlier runs when an alarm is set that is due before all others
   */
  Alarms(Runnable onEarlier) {
    this.onEarlier = onEarlier;
  }

  void set(QueueInstance instance, long at) {
    Alarm old = byInstance.get(instance);
    if (old != null && old.at - at <= 0) {
      return;
    }
    clear(instance);
    Alarm alarm = new Alarm(at, ++lastId, instance);
    byInstance.put(instance, alarm);
    byTime.add(alarm);
    if (byTime.first().id == lastId) {
      onEarlier.run();
    }
  }

  void clear(QueueInstance instance) {
    Alarm alarm = byInstance.remove(instance);
    if (alarm != null) {
      byTime.remove(alarm);
    }
  }

  /** Removes and returns an instance whose alarm is due, if there is one. */
  @Nullable QueueInstance pollDue(long now) {
    if (untilNext(now) > 0) {
      return null;
    }
    QueueInstance instance = byTime.first().instance;
    clear(instance);
    return instance;
  }

  long untilNext(long now) {
    return byTime.isEmpty() ? Nanos.FOREVER : byTime.first().at - now;
  }
}
