package io.sluice.internal.queue;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A hash map that gives its table back once most of its entries are gone. */
final class Directory<V> {
  private Map<String, V> entries = new HashMap<>(2);
  private int largest;

  @Nullable V get(String key) {
    return entries.get(key);
  }

  void put(String key, V value) {
    entries.put(key, value);
    largest = Math.max(largest, entries.size());
  }

  void remove(String key, V value) {
    entries.remove(key, value);
    if (largest > 64 && entries.size() < largest / 8) {
      entries = new HashMap<>(entries);
      largest = entries.size();
    }
  }

  Collection<V> values() {
    return entries.values();
  }
}
