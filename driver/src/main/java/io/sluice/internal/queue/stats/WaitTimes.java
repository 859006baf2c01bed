package io.sluice.internal.queue.stats;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The lengths of the waits that ended in the last minute or two. */
public final class WaitTimes {
  /** Percentiles in milliseconds. */
  public record Percentiles(double p50, double p95, double p99) {
    public static final Percentiles NONE = new Percentiles(0, 0, 0);
  }

  private static final long WINDOW = TimeUnit.MINUTES.toNanos(1);

  private Histogram current = new Histogram(2);
  private Histogram previous = new Histogram(2);
  private long windowStart;

  public WaitTimes(long now) {
    windowStart = now;
  }

  public void record(long nanos, long now) {
    roll(now);
    current.recordValue(Math.max(0, nanos / 1000));
  }

  public Percentiles percentiles(long now) {
    roll(now);
    Histogram both = current.copy();
    both.add(previous);
    return new Percentiles(
        both.getValueAtPercentile(50) / 1e3,
        both.getValueAtPercentile(95) / 1e3,
        both.getValueAtPercentile(99) / 1e3);
  }

  private void roll(long now) {
    if (now - windowStart >= WINDOW) {
      previous = now - windowStart < 2 * WINDOW ? current : new Histogram(2);
      current = new Histogram(2);
      windowStart = now;
    }
  }
}
