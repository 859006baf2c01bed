package io.sluice.internal.policy;

import org.jspecify.annotations.Nullable;

/**
 * One instance of a queue.
 *
 * @param name the queue's name with its variables expanded
 * @param partition empty unless the queue is partitioned
 */
public record QueueRef(QueueSpec spec, String name, String partition) {
  /** Returns the name that views and messages show, such as {@code tenant[acme]}. */
  public String displayName() {
    return spec.partitioned() ? name + '[' + partition + ']' : name;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof QueueRef that
        && name.equals(that.name)
        && partition.equals(that.partition)
        && spec.equals(that.spec);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * spec.hashCode() + name.hashCode()) + partition.hashCode();
  }
}
