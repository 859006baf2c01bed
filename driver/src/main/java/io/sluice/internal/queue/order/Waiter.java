package io.sluice.internal.queue.order;

/**
 * What a {@link WaitingRoom} sorts a waiter by. None of it may change while the waiter is there.
 */
public interface Waiter {
  Share share();

  boolean isBatch();

  /** Returns its number in the order of arrival at this instance. */
  long turn();

  /** Returns its number in the order of arrival at its first queue. */
  long arrival();

  /** Returns the time of its arrival at its first queue. */
  long arrivedAt();
}
