package io.sluice.internal.support;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Arithmetic on times and durations in nanoseconds, as a {@link Ticker} gives them. */
public final class Nanos {
  /** Longer than any wait, and short enough to add to a time without overflow. */
  public static final long FOREVER = Long.MAX_VALUE / 4;

  private Nanos() {}

  /** Converts a duration, and gives {@link #FOREVER} for one that is longer still. */
  public static long of(Duration duration) {
    return Math.max(-FOREVER, Math.min(FOREVER, TimeUnit.NANOSECONDS.convert(duration)));
  }

  /** Returns the earlier of two times. A ticker may overflow, so only differences can tell. */
  public static long earlier(long a, long b) {
    return a - b < 0 ? a : b;
  }
}
