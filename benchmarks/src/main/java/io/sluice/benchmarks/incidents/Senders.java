package io.sluice.benchmarks.incidents;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sluice.benchmarks.Threads;
import io.sluice.benchmarks.Timeline;
import io.sluice.benchmarks.Tracing;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** Threads that send one kind of request, each on its own line, and the count of their failures. */
final class Senders {
  /** What each thread does with its line. */
  interface Loop {
    void run(Line line) throws InterruptedException;
  }

  private final String name;
  private final List<Line> lines;
  private final Request request;
  private final Threads threads = new Threads();
  private final AtomicInteger failed = new AtomicInteger();
  private final AtomicReference<SQLException> firstFailure = new AtomicReference<>();
  private volatile boolean abandoned;

  // These are kept only for a trace.
  private final Recorder tracedNanos = new Recorder(2);
  private final AtomicInteger tracedFailures = new AtomicInteger();
  private final AtomicInteger inProgress = new AtomicInteger();
  private volatile boolean begun;

  Senders(String name, List<Line> lines, Request request) {
    this.name = name;
    this.lines = lines;
    this.request = request;
  }

  void start(Loop loop) {
    lines.forEach(line -> threads.start(name, () -> loop.run(line)));
  }

  /** Sends the request that was due at that second, and returns whether it was answered. */
  boolean send(Line line, Timeline timeline, double due) throws InterruptedException {
    if (abandoned) {
      throw new InterruptedException();
    }
    if (!Tracing.ENABLED) {
      return trySend(line, timeline.now() - due);
    }
    begun = true;
    inProgress.incrementAndGet();
    boolean answered = trySend(line, timeline.now() - due);
    inProgress.decrementAndGet();
    if (answered) {
      tracedNanos.recordValue((long) ((timeline.now() - due) * 1e9));
    } else {
      tracedFailures.incrementAndGet();
    }
    return answered;
  }

  /** Waits at most that long for the threads to end, and returns whether all have. */
  @CanIgnoreReturnValue
  boolean await(double seconds) throws InterruptedException {
    return threads.await(seconds) == 0;
  }

  /** Ends all waits. A request that fails from now on doesn't count. */
  void abandon() {
    abandoned = true;
    threads.interrupt();
  }

  Optional<String> failures() {
    return Optional.ofNullable(firstFailure.get())
        .map(first -> "%,d %s failed, the first with %s".formatted(failed.get(), name, first));
  }

  /** Whether a traced request has been sent. */
  boolean hasBegun() {
    return begun;
  }

  /** Describes the requests since the last call, if there were any. */
  Optional<String> traceOfTheLast(double seconds) {
    Histogram nanos = tracedNanos.getIntervalHistogram();
    int failures = tracedFailures.getAndSet(0);
    if (nanos.getTotalCount() + failures + inProgress.get() == 0) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            Locale.ROOT,
            "| %s %,6.0f/s p50 %,7.1f p99 %,7.1f ms%s",
            name,
            nanos.getTotalCount() / seconds,
            nanos.getValueAtPercentile(50) / 1e6,
            nanos.getValueAtPercentile(99) / 1e6,
            failures == 0 ? "" : " failed " + failures));
  }

  private boolean trySend(Line line, double lateSeconds) {
    try {
      request.send(line, lateSeconds);
      return true;
    } catch (SQLException e) {
      if (!abandoned) {
        failed.incrementAndGet();
        firstFailure.compareAndSet(null, e);
      }
      return false;
    }
  }
}
