package io.sluice.internal.support;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A hash map that gives its table back once most of its entries are gone. Not thread-safe. */
public final class ShrinkingMap<V> {
  private Map<String, V> entries = new HashMap<>(2);
  private int largestSize;

  public @Nullable V get(String key) {
    return entries.get(key);
  }

  public void put(String key, V value) {
    entries.put(key, value);
    largestSize = Math.max(largestSize, entries.size());
  }

  public void remove(String key, V value) {
    entries.remove(key, value);
    if (largestSize > 64 && entries.size() < largestSize / 8) {
      entries = new HashMap<>(entries);
      largestSize = entries.size();
    }
  }

  public Collection<V> values() {
    return entries.values();
  }
}
