package io.sluice.internal.queue;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** How long the statements that waited in the last minute or two did so. */
final class WaitTimes {
  private static final long WINDOW = TimeUnit.MINUTES.toNanos(1);

  private Histogram current = new Histogram(2);
  private Histogram previous = new Histogram(2);
  private long since;

  WaitTimes(long now) {
    since = now;
  }

  void record(long nanos, long now) {
    roll(now);
    current.recordValue(Math.max(0, nanos / 1000));
  }

  QueueState.Waits percentiles(long now) {
    roll(now);
    Histogram both = current.copy();
    both.add(previous);
    return new QueueState.Waits(
        both.getValueAtPercentile(50) / 1e3,
        both.getValueAtPercentile(95) / 1e3,
        both.getValueAtPercentile(99) / 1e3);
  }

  private void roll(long now) {
    if (now - since >= WINDOW) {
      previous = now - since < 2 * WINDOW ? current : new Histogram(2);
      current = new Histogram(2);
      since = now;
    }
  }
}
