package io.sluice.internal.policy;

import io.sluice.Priority;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The options in effect for a project: its own, else the organization's, else the defaults. A
 * negative timeout means never to wait.
 *
 * @param reservation null if the project runs on demand
 */
public record ProjectOptions(
    @Nullable String reservation,
    int weight,
    Duration interactiveQueueTimeout,
    Duration batchQueueTimeout,
    int maxQueuedInteractive,
    int maxQueuedBatch) {

  /** Returns how long a statement of that priority may wait, unless its rule says otherwise. */
  public Duration queueTimeout(Priority priority) {
    return priority == Priority.BATCH ? batchQueueTimeout : interactiveQueueTimeout;
  }

  /** Returns how many statements of that priority may wait in the reservation, or on demand. */
  public int maxQueued(Priority priority) {
    return priority == Priority.BATCH ? maxQueuedBatch : maxQueuedInteractive;
  }
}
