package io.sluice.benchmarks.incidents;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sluice.benchmarks.Timeline;
import java.util.concurrent.CountDownLatch;
import org.HdrHistogram.Recorder;

/** A closed loop: each thread sends its next request as soon as the last is answered. */
final class Clients {
  private static final double PATIENCE_SECONDS = 120;

  private final Senders senders;
  private final Recorder nanos = new Recorder(3);
  private Timeline lapClock = Timeline.startingIn(0);
  private volatile boolean stopped;

  Clients(Senders senders) {
    this.senders = senders;
  }

  /** Starts all threads before any sends, since starting one on full cores is slow. */
  void start() {
    stopped = false;
    var gate = new CountDownLatch(1);
    senders.start(
        line -> {
          gate.await();
          repeat(line);
        });
    lap();
    gate.countDown();
  }

  /** What has been answered since the last lap, or the start. */
  @CanIgnoreReturnValue
  Lap lap() {
    var lap = new Lap(nanos.getIntervalHistogram(), lapClock.now());
    lapClock = Timeline.startingIn(0);
    return lap;
  }

  /** Waits for the requests in progress. */
  void stop() throws InterruptedException {
    stopped = true;
    if (!senders.await(PATIENCE_SECONDS)) {
      throw new IllegalStateException("A request hangs");
    }
  }

  /** Starts the clients and counts some seconds after skipping the first. They go on afterwards. */
  Lap startAndCount(double skip, double seconds) throws InterruptedException {
    start();
    Timeline.sleep(skip);
    lap();
    Timeline.sleep(seconds);
    return lap();
  }

  /** Counts some seconds after skipping the first, and stops. */
  @CanIgnoreReturnValue
  Lap run(double skip, double seconds) throws InterruptedException {
    Lap lap = startAndCount(skip, seconds);
    stop();
    return lap;
  }

  /**
   * Sends for that long, and counts until the last answer. Requests that are long beside the run
   * need this, or the work that was half done at the end would be lost.
   */
  Lap runToTheEnd(double seconds) throws InterruptedException {
    start();
    Timeline.sleep(seconds);
    stop();
    return lap();
  }

  private void repeat(Line line) throws InterruptedException {
    Timeline timeline = Timeline.startingIn(0);
    while (!stopped) {
      double began = timeline.now();
      if (senders.send(line, timeline, began)) {
        nanos.recordValue((long) ((timeline.now() - began) * 1e9));
      }
    }
  }
}
