package io.sluice.internal.store;

import io.sluice.internal.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The counts and the policy of one named set of queues. Each method is one atomic step, ends within
 * a few seconds, and may be called from any thread. One that fails may still have taken effect.
 */
public interface Store extends AutoCloseable {
  /** Hears of grants that another process's sync has made to this one. */
  interface Listener {
    /**
     * Called on a thread of the store's own.
     *
     * @param sequence the sync whose report they answer
     * @param tickets all that have been granted on that report, oldest first
     */
    void granted(long instance, long sequence, List<Long> tickets);
  }

  /** What the other processes have in one instance. */
  record Counts(int running, int waiting, int limit) {}

  /** A process's {@link SyncRequest#status}, and its age in nanoseconds. */
  record Shown(String status, long age) {}

  /** Where the store is, without credentials. */
  String location();

  /** Returns null, having changed nothing, if the sync is out of step: see {@link SyncRequest}. */
  @Nullable SyncReply exchange(SyncRequest sync) throws StoreException;

  /**
   * Asks to hear of grants for the next few seconds, and never blocks. This only saves polling: a
   * grant that is not heard of is made again on the next report.
   *
   * @return for how long it is sure to listen; zero if it does not yet, or can't
   */
  Duration listen(long process, Listener listener, Threads threads);

  /** Null while the store has no policy under this name. */
  @Nullable StoredPolicy policy() throws StoreException;

  /** Writes the policy if its version follows the stored one, or is the first; says if it did. */
  boolean write(StoredPolicy policy) throws StoreException;

  /** The last status of every process but this one. */
  Map<Long, Shown> statuses(long process) throws StoreException;

  /** What all processes but this one have in each instance. */
  Map<Long, Counts> counts(long process) throws StoreException;

  /** Leaves word for a process to cancel one of its statements. */
  void cancel(long process, long statement) throws StoreException;

  /** Closes the connections. The next use opens them again. */
  @Override
  void close();
}
