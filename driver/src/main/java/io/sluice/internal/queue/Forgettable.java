package io.sluice.internal.queue;

/**
 * State that exists only while statements have places in it. Dropping it the moment that the last
 * one leaves would cost a lone client an allocation and a map update for each statement, so {@link
 * Unused} drops it a sweep or two later.
 */
abstract class Forgettable {
  int places;

  /** Whether {@link Unused} has it on its list. */
  boolean listed;

  /** Whether it has been used since the last sweep. */
  boolean recent;

  /** Removes it from its owner, unless something else keeps it alive. Says whether it did. */
  abstract boolean forget(long now);
}
