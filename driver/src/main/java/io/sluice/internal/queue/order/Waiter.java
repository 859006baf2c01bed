package io.sluice.internal.queue.order;

import io.sluice.internal.flow.Flow;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link WaitingRoom} sorts a waiter by. None of it may change while the waiter is there.
 */
public interface Waiter {
  Share share();

  /** Returns the flow in whose line it waits, or null if it goes before the flows of its share. */
  @Nullable Flow line();

  boolean isBatch();

  /** Returns its number in the order of arrival at this instance. */
  long turn();

  /** Returns its number in the order of arrival at its first queue. */
  long arrival();

  /** Returns the time of its arrival at its first queue. */
  long arrivedAt();
}
