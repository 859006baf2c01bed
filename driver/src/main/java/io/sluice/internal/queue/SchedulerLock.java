package io.sluice.internal.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The one lock of a set of queues. Waking a thread is a system call, many times the cost of
 * everything else done under the lock, so it is put off until the lock is free.
 */
public final class SchedulerLock extends ReentrantLock {
  /** About two microseconds. */
  private static final int PAUSES = 96;

  private static final int ATTEMPTS = 8;

  private @Nullable List<Thread> toWake;

  /** Unparks the thread after the next {@link #unlock}. The caller holds the lock. */
  public void wakeLater(Thread thread) {
    if (toWake == null) {
      toWake = new ArrayList<>(2);
    }
    toWake.add(thread);
  }

  @Override
  public void lock() {
    if (!tryLock()) {
      lockContended();
    }
  }

  /**
   * The holder will be done long before a parked thread could be woken. Stepping back for a few
   * microseconds, rather than trying at once, also leaves it the cache lines that it works on.
   */
  private void lockContended() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      for (int pause = 0; pause < PAUSES; pause++) {
        Thread.onSpinWait();
      }
      if (tryLock()) {
        return;
      }
    }
    super.lock();
  }

  @Override
  public void unlock() {
    List<Thread> threads = toWake;
    if (threads == null) {
      super.unlock();
      return;
    }
    toWake = null;
    super.unlock();
    for (Thread thread : threads) {
      LockSupport.unpark(thread);
    }
  }
}
