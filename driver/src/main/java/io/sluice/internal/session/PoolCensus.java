package io.sluice.internal.session;

import io.sluice.internal.queue.Scheduler;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells the scheduler a pool's size for as long as all statements come through that one pool.
 * Beside another pool or a direct connection, that size would be a limit which the bare driver
 * doesn't have. Guarded by the scheduler's lock.
 */
final class PoolCensus {
  private final Scheduler scheduler;
  private final Pool direct = new Pool();
  private final List<Pool> inUse = new ArrayList<>();

  PoolCensus(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Counts a session that runs its first statement, and returns what to {@link #leave} later. */
  Pool join(@Nullable Pool pool) {
    Pool joined = pool == null ? direct : pool;
    if (joined.addSessions(1) == 1) {
      inUse.add(joined);
    }
    report();
    return joined;
  }

  void leave(Pool pool) {
    if (pool.addSessions(-1) == 0) {
      inUse.remove(pool);
      report();
    }
  }

  void report() {
    if (!inUse.isEmpty()) {
      scheduler.setPoolSize(inUse.size() == 1 ? inUse.get(0).size() : 0);
    }
  }
}
