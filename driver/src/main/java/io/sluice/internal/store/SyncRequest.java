package io.sluice.internal.store;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a process has to say.
 *
 * @param sequence one more than that of the process's previous sync
 * @param complete whether it reports every claim. Such a sync is in step if it is the latest; one
 *     that reports only changes, if the store has seen the one before it
 * @param lease how long the store should keep the process's slots without hearing of it again
 * @param status what the process shows of itself to the others; null if that has not changed
 */
public record SyncRequest(
    long process,
    long sequence,
    boolean complete,
    Duration lease,
    List<Report> reports,
    @Nullable String status) {

  /**
   * One claim. It replaces the one before, and voids the grants made on that.
   *
   * @param held the slots that the process runs on or may reuse, which the store must leave it
   * @param load of a dynamic queue, how many slots it has used lately; the greatest sets the limit
   */
  public record Report(long instance, int held, float load, Demand demand) {}
}
