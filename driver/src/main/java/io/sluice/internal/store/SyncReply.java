package io.sluice.internal.store;

import java.util.List;

/**
 * What the store says to a sync.
 *
 * @param processes how many hold a lease
 * @param settling whether the store has just come back, and grants nothing until all have reported
 * @param cancels the statements that other processes have asked to cancel
 * @param answers one for each report, in their order
 */
public record SyncReply(
    long policyVersion, int processes, boolean settling, List<Long> cancels, List<Answer> answers) {

  /**
   * What the store says to a report.
   *
   * @param granted the tickets that have a slot, on top of those reported as held
   * @param contended whether a slot that is freed here is needed elsewhere
   * @param limit the limit that it went by
   * @param setsLimit whether that is this process's own
   * @param retryIn nanoseconds until the rate next has room, or 0
   */
  public record Answer(
      List<Long> granted,
      boolean contended,
      int limit,
      boolean setsLimit,
      long retryIn,
      RemoteUsage remote) {}
}
