package io.sluice.internal.queue;

import java.util.AbstractMap;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The counters that are not 0. It is made under the lock, so making it only copies an array. */
final class Totals extends AbstractMap<Counter, Long> {
  private final long[] counts;

  Totals(long[] counts) {
    this.counts = counts.clone();
  }

  @Override
  public @Nullable Long get(@Nullable Object key) {
    return key instanceof Counter counter && counts[counter.index] != 0
        ? counts[counter.index]
        : null;
  }

  @Override
  public Set<Entry<Counter, Long>> entrySet() {
    Map<Counter, Long> map = new EnumMap<>(Counter.class);
    for (Counter counter : Counter.values()) {
      if (counts[counter.index] != 0) {
        map.put(counter, counts[counter.index]);
      }
    }
    return map.entrySet();
  }
}
