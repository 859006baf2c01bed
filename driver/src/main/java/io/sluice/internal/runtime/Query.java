package io.sluice.internal.runtime;

import io.sluice.internal.policy.match.Request;
import io.sluice.internal.session.ExecutionState.Phase;
import java.util.List;
import java.util.function.Supplier;

/**
 * One row of {@code SLUICE SHOW QUERIES}: a statement that waits or holds an admission.
 *
 * @param queue where it waits, or else the last of its chain; empty if that has none
 * @param position from 1 if it waits, else 0
 * @param sql masks the text when it is asked for, as most viewers may see little of it
 */
public record Query(
    long id,
    Phase phase,
    Request request,
    List<String> chain,
    String queue,
    int position,
    long waitedNanos,
    long ranNanos,
    String process,
    Supplier<String> sql) {

  Query at(int newPosition) {
    return new Query(
        id, phase, request, chain, queue, newPosition, waitedNanos, ranNanos, process, sql);
  }
}
