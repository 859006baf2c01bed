package io.sluice.internal.support;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A thread-safe cache that is emptied when its entries weigh too much. Emptying it, in place of
 * evicting single entries, keeps reads free of bookkeeping, and the entries in use soon return.
 */
public final class BoundedCache<K, V> {
  private final long maxWeight;
  private final AtomicLong weight = new AtomicLong();
  private volatile Map<K, V> entries = new ConcurrentHashMap<>();

  public BoundedCache(long maxWeight) {
    this.maxWeight = maxWeight;
  }

  public @Nullable V get(K key) {
    return entries.get(key);
  }

  public void put(K key, V value, int entryWeight) {
    if (weight.addAndGet(entryWeight) > maxWeight) {
      entries = new ConcurrentHashMap<>();
      weight.set(entryWeight);
    }
    entries.put(key, value);
  }

  public void clear() {
    weight.set(0);
    entries = new ConcurrentHashMap<>();
  }
}
