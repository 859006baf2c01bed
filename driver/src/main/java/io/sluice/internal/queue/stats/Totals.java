package io.sluice.internal.queue.stats;

import java.util.EnumMap;
import java.util.Map;

/** A value for each {@link Counter}. Not thread-safe, so views are given a {@link #copy}. */
@SuppressWarnings("EnumOrdinal") // The array never leaves the process.
public final class Totals {
  private static final Counter[] COUNTERS = Counter.values();

  private final long[] counts = new long[COUNTERS.length];

  public long get(Counter counter) {
    return counts[counter.ordinal()];
  }

  public void add(Counter counter, long amount) {
    counts[counter.ordinal()] += amount;
  }

  public Totals copy() {
    return new Totals().addAll(this, 1);
  }

  /** Adds the other's values, each multiplied by the factor, and returns this. */
  public Totals addAll(Totals other, int factor) {
    for (int i = 0; i < counts.length; i++) {
      counts[i] += factor * other.counts[i];
    }
    return this;
  }

  /** Returns the counters that are not zero. */
  public Map<Counter, Long> asMap() {
    Map<Counter, Long> map = new EnumMap<>(Counter.class);
    for (Counter counter : COUNTERS) {
      if (get(counter) != 0) {
        map.put(counter, get(counter));
      }
    }
    return map;
  }
}
