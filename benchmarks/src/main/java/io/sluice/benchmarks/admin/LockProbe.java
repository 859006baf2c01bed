package io.sluice.benchmarks.admin;

import io.sluice.internal.queue.SchedulerLock;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread that takes a scheduler's lock again and again, as statements do, and notes its longest
 * wait. That is at least as long as the longest time for which another thread held the lock. A wait
 * during which the garbage collector ran is left out, since that stops every thread.
 */
final class LockProbe implements AutoCloseable {
  private static final List<GarbageCollectorMXBean> COLLECTORS =
      ManagementFactory.getGarbageCollectorMXBeans();

  private final AtomicLong longest = new AtomicLong();
  private volatile boolean closed;

  LockProbe(SchedulerLock lock) {
    new Thread(() -> probe(lock)).start();
  }

  /** Returns the longest wait since this was last called. */
  double takeLongestMillis() {
    // The wait that is under way belongs to the work that has just ended.
    LockSupport.parkNanos(2_000_000);
    return longest.getAndSet(0) / 1e6;
  }

  private void probe(SchedulerLock lock) {
    while (!closed) {
      long collections = collections();
      long start = System.nanoTime();
      long waited = lock.get(System::nanoTime) - start;
      if (collections() == collections) {
        longest.accumulateAndGet(waited, Math::max);
      }
      LockSupport.parkNanos(20_000);
    }
  }

  private static long collections() {
    long count = 0;
    for (GarbageCollectorMXBean collector : COLLECTORS) {
      count += collector.getCollectionCount();
    }
    return count;
  }

  @Override
  public void close() {
    closed = true;
  }
}
