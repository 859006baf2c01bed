package io.sluice.internal.support;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;

/**
 * An unordered set whose elements know their own index. Adding and removing need no hashing, and a
 * {@link #snapshot} is one array copy, which is quick enough to take under a lock at any size. Not
 * thread-safe.
 */
public final class IndexedSet<T> {
  private static final int MIN_CAPACITY_TO_TRIM = 64;

  /** An element's handle. The element keeps it, and uses it with one set at a time. */
  public static final class Entry<T> {
    private final T element;
    private int index = -1;

    public Entry(T element) {
      this.element = element;
    }

    public boolean isInSet() {
      return index >= 0;
    }
  }

  private final ArrayList<Entry<T>> entries = new ArrayList<>();
  private int largestSize;

  public void add(Entry<T> entry) {
    if (!entry.isInSet()) {
      entry.index = entries.size();
      entries.add(entry);
      largestSize = Math.max(largestSize, entries.size());
    }
  }

  public void remove(Entry<T> entry) {
    if (!entry.isInSet()) {
      return;
    }
    Entry<T> last = entries.remove(entries.size() - 1);
    if (last != entry) {
      entries.set(entry.index, last);
      last.index = entry.index;
    }
    entry.index = -1;
    if (largestSize > MIN_CAPACITY_TO_TRIM && entries.size() < largestSize / 8) {
      entries.trimToSize();
      largestSize = entries.size();
    }
  }

  public int size() {
    return entries.size();
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Returns an element. Indexes change when elements are removed. */
  public T get(int index) {
    return entries.get(index).element;
  }

  /** Returns the present elements, in a list that later changes don't affect. */
  public List<T> snapshot() {
    List<Entry<T>> copy = new ArrayList<>(entries);
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return copy.get(index).element;
      }

      @Override
      public int size() {
        return copy.size();
      }
    };
  }
}
