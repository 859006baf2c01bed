package io.sluice.benchmarks.harm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/** Cores, sleeps and row locks, which are granted in the order in which they were asked for. */
final class SimulatedDatabase {
  private final EventLoop loop;
  private final SimulatedCores cores;

  /** A row is locked for as long as it has an entry. */
  private final Map<Integer, Queue<Runnable>> waitersByRow = new HashMap<>();

  SimulatedDatabase(EventLoop loop, int cores) {
    this.loop = loop;
    this.cores = new SimulatedCores(loop, cores);
  }

  void compute(double millis, Runnable done) {
    cores.compute(millis, done);
  }

  void sleep(double millis, Runnable done) {
    loop.afterMillis(millis, done);
  }

  /** Waits for the row's lock and changes the row. The lock is kept until {@link #unlock}. */
  void update(int row, Runnable done) {
    Queue<Runnable> waiters = waitersByRow.get(row);
    if (waiters == null) {
      waitersByRow.put(row, new ArrayDeque<>());
      compute(updateMillis(0), done);
    } else {
      waiters.add(done);
    }
  }

  void unlock(int row) {
    Queue<Runnable> waiters = requireNonNull(waitersByRow.get(row));
    if (waiters.isEmpty()) {
      waitersByRow.remove(row);
    } else {
      compute(updateMillis(waiters.size()), waiters.remove());
    }
  }

  /**
   * As with pgbench on a hot row, 32 waiters double an update's cost, and 256 nearly quadruple it.
   */
  private static double updateMillis(int waiters) {
    return Step.SHORTEST_MILLIS * (1 + Math.sqrt(waiters) / 6);
  }
}
