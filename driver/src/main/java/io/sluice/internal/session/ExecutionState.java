package io.sluice.internal.session;

import io.sluice.internal.queue.Chain;
import io.sluice.internal.sql.SqlFacts;

/**
 * A statement that waits or holds an admission, at one moment.
 *
 * @param queue the instance where it waits, or empty if it doesn't
 * @param position from 1 in that instance, interactive before batch and then by arrival; else 0
 */
public record ExecutionState(
    long id,
    Phase phase,
    Chain chain,
    SqlFacts sql,
    String queue,
    int position,
    long waitedNanos,
    long ranNanos) {

  /** What it is doing. */
  public enum Phase {
    WAITING,
    /** It executes, or its result is being read. */
    RUNNING,
    /** Its connection holds the admission between statements. */
    IDLE
  }
}
