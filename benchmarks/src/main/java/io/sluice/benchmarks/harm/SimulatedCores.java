package io.sluice.benchmarks.harm;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Cores that all running jobs share equally. Each doubling of the jobs beyond the cores costs about
 * 5% of the throughput.
 *
 * <p>All jobs advance at one speed, so a single count of the CPU time that each has had orders
 * them, and a change of speed costs the same however many there are.
 */
final class SimulatedCores {
  private static final double LOSS_PER_DOUBLING = 0.05;

  /** Less than this much work is left only by rounding. */
  private static final double NEGLIGIBLE_MILLIS = 1e-7;

  private record Job(double doneAtMillis, Runnable done) {}

  private final EventLoop loop;
  private final int cores;
  private final Queue<Job> jobs =
      new PriorityQueue<>(Comparator.comparingDouble(Job::doneAtMillis));
  private double servedMillis;
  private long servedUntilNanos;
  private double speed = 1;
  private long forecasts;

  SimulatedCores(EventLoop loop, int cores) {
    this.loop = loop;
    this.cores = cores;
  }

  void compute(double millis, Runnable done) {
    serve();
    jobs.add(new Job(servedMillis + millis, done));
    forecast();
  }

  private void serve() {
    servedMillis += speed * (loop.nanos() - servedUntilNanos) / 1e6;
    servedUntilNanos = loop.nanos();
  }

  /** Schedules the next job's end, which makes every earlier forecast void. */
  private void forecast() {
    long forecast = ++forecasts;
    if (jobs.isEmpty()) {
      return;
    }
    double crowding = Math.max(1, (double) jobs.size() / cores);
    speed = 1 / crowding / (1 + LOSS_PER_DOUBLING * Math.log(crowding) / Math.log(2));
    loop.afterMillis(
        Math.max(0, jobs.element().doneAtMillis() - servedMillis) / speed,
        () -> {
          if (forecast == forecasts) {
            finishJobs();
          }
        });
  }

  private void finishJobs() {
    serve();
    while (!jobs.isEmpty() && jobs.element().doneAtMillis() <= servedMillis + NEGLIGIBLE_MILLIS) {
      loop.soon(jobs.remove().done());
    }
    forecast();
  }
}
