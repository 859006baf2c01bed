package io.sluice.internal.queue;

import io.sluice.internal.support.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one lock of a set of queues. Every statement takes it, so nothing slow may run under it. The
 * lock offers two ways to keep to that: work can be put off {@linkplain #afterUnlock until the lock
 * is free}, and a long list can be {@linkplain #forEach visited in slices}.
 */
public final class SchedulerLock extends ReentrantLock {
  /** How many items of a list are handled before other threads get a turn. */
  static final int SLICE = 128;

  /** This many spins take about two microseconds. */
  private static final int SPINS = 96;

  private static final int SPINNING_ATTEMPTS = 2;
  private static final int ATTEMPTS = 50;
  private static final long TURN_FOR_OTHERS = TimeUnit.MICROSECONDS.toNanos(50);

  private static final long LONG_JOB_LINGERS = TimeUnit.MILLISECONDS.toNanos(20);

  /** Until then a long job may be at work, and that makes way only for threads that have parked. */
  private volatile long longJobUntil = System.nanoTime();

  private @Nullable List<Runnable> deferred;

  /** Runs a task, such as starting a thread, once the caller has released the lock. */
  public void afterUnlock(Runnable task) {
    if (deferred == null) {
      deferred = new ArrayList<>(2);
    }
    deferred.add(task);
  }

  /** Unparks a thread once the caller has released the lock, since that takes a system call. */
  public void wake(@Nullable Thread thread) {
    if (thread != null && thread != Thread.currentThread()) {
      afterUnlock(() -> LockSupport.unpark(thread));
    }
  }

  public void run(Runnable action) {
    lock();
    try {
      action.run();
    } finally {
      unlock();
    }
  }

  public <T extends @Nullable Object> T get(Supplier<T> action) {
    lock();
    try {
      return action.get();
    } finally {
      unlock();
    }
  }

  /** Visits each item under the lock, and lets other threads in between slices of the list. */
  public <T> void forEach(List<T> items, Consumer<T> action) {
    forEachSlice(items, slice -> slice.forEach(action));
  }

  <T> void forEachSlice(List<T> items, Consumer<List<T>> action) {
    for (int from = 0; from < items.size(); from += SLICE) {
      if (from > 0) {
        letOthersIn();
      }
      List<T> slice = items.subList(from, Math.min(items.size(), from + SLICE));
      run(() -> action.accept(slice));
    }
  }

  /** The lock is not fair, so a thread that takes it again at once would keep others out. */
  void letOthersIn() {
    longJobUntil = System.nanoTime() + LONG_JOB_LINGERS;
    if (hasQueuedThreads()) {
      LockSupport.parkNanos(TURN_FOR_OTHERS);
    }
  }

  @Override
  public void lock() {
    if (!tryLock()) {
      lockContended();
    }
  }

  /**
   * The holder will be done long before a parked thread could be woken. Pausing for a few
   * microseconds between attempts also leaves the holder the cache lines that it works on. A holder
   * that takes longer has lost its core, and needs this thread's.
   */
  @SuppressWarnings(
      "ThreadPriorityCheck") // Parking instead costs 64 busy threads a tenth of their work.
  private void lockContended() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (attempt < SPINNING_ATTEMPTS) {
        for (int spin = 0; spin < SPINS; spin++) {
          Thread.onSpinWait();
        }
      } else if (System.nanoTime() - longJobUntil < 0) {
        break;
      } else {
        Thread.yield();
      }
      if (tryLock()) {
        return;
      }
    }
    super.lock();
  }

  @Override
  public void unlock() {
    List<Runnable> tasks = deferred;
    if (tasks == null || getHoldCount() > 1) {
      super.unlock();
      return;
    }
    deferred = null;
    super.unlock();
    for (Runnable task : tasks) {
      try {
        task.run();
      } catch (RuntimeException | OutOfMemoryError e) {
        // The caller may just have got a slot, and the other tasks wake threads that have one.
        Log.error("Background work could not be started.", e);
      }
    }
  }
}
