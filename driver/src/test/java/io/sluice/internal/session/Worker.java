package io.sluice.internal.session;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** One thread of an application. */
final class Worker implements AutoCloseable {
  private final ExecutorService executor = Executors.newSingleThreadExecutor();
  final Thread thread = get(submit(Thread::currentThread));

  <T> Future<T> submit(Callable<T> task) {
    return executor.submit(task);
  }

  static <T> T get(Future<T> future) {
    try {
      return future.get(30, TimeUnit.SECONDS);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  /** For what another thread is about to do, with no time involved. */
  @SuppressWarnings("ThreadPriorityCheck")
  static void until(BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("The other thread never got there");
      }
      Thread.yield();
    }
  }

  @Override
  public void close() {
    executor.shutdownNow();
  }
}
