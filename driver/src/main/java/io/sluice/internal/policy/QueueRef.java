package io.sluice.internal.policy;

/**
 * Identifies one instance of a queue, such as {@code user.ann} of the queue <code>user.${USER}
 * </code>.
 *
 * @param name the queue's name with its variables expanded
 * @param partition empty unless the queue is partitioned
 */
public record QueueRef(QueueSpec spec, String name, String partition) {
  /** Returns the name that views and messages show, such as {@code tenant[acme]}. */
  public String displayName() {
    return spec.partitioned() ? name + '[' + partition + ']' : name;
  }
}
