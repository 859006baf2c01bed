package io.sluice.internal.runtime;

import io.sluice.internal.queue.SchedulerLock;
import io.sluice.internal.support.Log;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that sweeps all engines, for as long as any has connections. What may block, such
 * as asking a database to cancel, gets a short-lived thread of its own.
 */
public final class Sweeper implements Runnable, Executor {
  private static final long LONGEST_SLEEP = TimeUnit.SECONDS.toNanos(1);

  private final Set<Engine> engines = ConcurrentHashMap.newKeySet();

  /** Taken inside an engine's lock, never around one. */
  private final ReentrantLock lock = new ReentrantLock();

  private volatile @Nullable Thread thread;

  public Sweeper() {}

  void add(Engine engine) {
    lock.lock();
    try {
      if (!engines.add(engine)) {
        return;
      }
      if (thread == null) {
        Thread started = daemon("sluice-sweeper", this);
        started.start();
        thread = started;
      } else {
        LockSupport.unpark(thread);
      }
    } finally {
      lock.unlock();
    }
  }

  void remove(Engine engine) {
    if (engines.remove(engine)) {
      LockSupport.unpark(thread);
    }
  }

  void wake(SchedulerLock held) {
    Thread sweeping = thread;
    if (sweeping != null && sweeping != Thread.currentThread()) {
      held.wakeLater(sweeping);
    }
  }

  @Override
  public void execute(Runnable task) {
    daemon("sluice-task", task).start();
  }

  @Override
  public void run() {
    while (hasWork()) {
      long wakeAt = System.nanoTime() + LONGEST_SLEEP;
      for (Engine engine : engines) {
        if (engine.due() - System.nanoTime() <= 0) {
          sweep(engine);
        }
        wakeAt = engine.due() - wakeAt < 0 ? engine.due() : wakeAt;
      }
      // Waiters depend on this thread, so an interrupt doesn't end it; left set, it would spin.
      Thread.interrupted();
      LockSupport.parkNanos(this, wakeAt - System.nanoTime());
    }
  }

  private static void sweep(Engine engine) {
    try {
      engine.sweep();
    } catch (RuntimeException | Error e) {
      Log.error("A sweep of " + engine.name() + " failed, and will be tried again.", e);
    }
  }

  private boolean hasWork() {
    lock.lock();
    try {
      if (engines.isEmpty()) {
        thread = null;
      }
      return thread != null;
    } finally {
      lock.unlock();
    }
  }

  /** Inherits nothing from the application's thread that happens to start it. */
  public static Thread daemon(String name, Runnable task) {
    Thread daemon = new Thread(null, task, name, 0, false);
    daemon.setDaemon(true);
    daemon.setContextClassLoader(Sweeper.class.getClassLoader());
    return daemon;
  }
}
