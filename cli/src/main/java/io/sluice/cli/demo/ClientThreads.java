package io.sluice.cli.demo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.sluice.cli.text.Numbers;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Threads that each run a query over and over, and time it. */
final class ClientThreads implements AutoCloseable {
  interface Work {
    void run() throws SQLException;
  }

  /** The times of the queries that ended in some period, from borrowing to the last row. */
  record Times(List<Double> sortedMillis) {
    int count() {
      return sortedMillis.size();
    }

    /** Formats a percentile, found by nearest rank. */
    String percentile(int percent) {
      return count() == 0
          ? "-"
          : Numbers.millis(sortedMillis.get((count() * percent + 99) / 100 - 1));
    }
  }

  private final List<Thread> threads = new ArrayList<>();
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final Queue<Double> millis = new ConcurrentLinkedQueue<>();
  private volatile @Nullable SQLException failure;

  /** Starts the threads. */
  ClientThreads(int count, LongSupplier pauseMillis, Work work) {
    for (int i = 0; i < count; i++) {
      var thread = new Thread(() -> repeat(work, pauseMillis), "demo-client");
      thread.setDaemon(true);
      threads.add(thread);
    }
    threads.forEach(Thread::start);
  }

  private void repeat(Work work, LongSupplier pauseMillis) {
    try {
      while (!stopped.await(pauseMillis.getAsLong(), MILLISECONDS)) {
        time(work);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void time(Work work) {
    long start = System.nanoTime();
    try {
      work.run();
      millis.add((System.nanoTime() - start) / 1e6);
    } catch (SQLException e) {
      failure = e;
    }
  }

  /** Forgets the times so far. */
  void reset() {
    millis.clear();
  }

  /** Returns the times since the last reset, unless a query failed and they would mislead. */
  Times times() throws SQLException {
    SQLException failed = failure;
    if (failed != null) {
      throw failed;
    }
    return new Times(millis.stream().sorted().toList());
  }

  /** Lets each client finish its query, so that none disturbs what is measured next. */
  @Override
  public void close() {
    stopped.countDown();
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
