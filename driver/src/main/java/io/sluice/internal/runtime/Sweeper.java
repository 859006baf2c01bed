package io.sluice.internal.runtime;

import io.sluice.internal.support.Log;
import io.sluice.internal.support.Nanos;
import io.sluice.internal.support.Ticker;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that does the timed work of all engines, such as taking back idle admissions and
 * adjusting dynamic limits. It runs for as long as any engine does.
 */
final class Sweeper {
  private static final long RETIRE_EVERY = TimeUnit.SECONDS.toNanos(1);

  private final SluiceRuntime runtime;

  /** Guards starting and ending the thread. It is never taken under a scheduler's lock. */
  private final ReentrantLock lock = new ReentrantLock();

  private volatile @Nullable Thread thread;

  /** Set where a sweep has become due, since an unpark is lost on a thread that awaits a lock. */
  private volatile boolean woken;

  Sweeper(SluiceRuntime runtime) {
    this.runtime = runtime;
  }

  /** Starts the thread, or lets it end, after an engine has started or stopped. */
  void update() {
    lock.lock();
    try {
      if (thread == null && hasWork()) {
        thread = runtime.threads().start("sweeper", this::run);
      }
    } finally {
      lock.unlock();
    }
    wake();
  }

  void wake() {
    woken = true;
    LockSupport.unpark(thread);
  }

  private void run() {
    Ticker ticker = runtime.ticker();
    long retireAt = ticker.nanos() + RETIRE_EVERY;
    while (goesOn()) {
      woken = false;
      if (ticker.nanos() - retireAt >= 0) {
        retireAt = ticker.nanos() + RETIRE_EVERY;
        runSafely(runtime::retireUnused);
      }
      long wakeAt = retireAt;
      long now = ticker.nanos();
      for (Engine engine : runtime.engines()) {
        if (engine.isRunning()) {
          if (engine.sweepAt() - now <= 0) {
            runSafely(engine::sweep);
          }
          wakeAt = Nanos.earlier(wakeAt, engine.sweepAt());
        }
      }
      // Waiters depend on this thread, so an interrupt doesn't end it. Left set, it would spin.
      Thread.interrupted();
      if (!woken && hasWork()) {
        ticker.parkUntil(this, wakeAt);
      }
    }
  }

  private static void runSafely(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      Log.error("A sweep failed, and will be tried again.", e);
    }
  }

  private boolean hasWork() {
    return runtime.engines().stream().anyMatch(Engine::isRunning);
  }

  private boolean goesOn() {
    lock.lock();
    try {
      thread = hasWork() ? Thread.currentThread() : null;
      return thread != null;
    } finally {
      lock.unlock();
    }
  }
}
