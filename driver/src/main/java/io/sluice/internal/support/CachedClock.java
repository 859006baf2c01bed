package io.sluice.internal.support;

/**
 * A clock that remembers its last reading. Reading the system clock costs as much as the rest of an
 * admission, so code that can live with a slightly old time uses {@link #now}. Not thread-safe.
 */
public final class CachedClock {
  private final Ticker ticker;
  private long now;

  public CachedClock(Ticker ticker) {
    this.ticker = ticker;
    now = ticker.nanos();
  }

  /** Returns the time of the last {@link #read}. */
  public long now() {
    return now;
  }

  public long read() {
    now = ticker.nanos();
    return now;
  }

  /** Returns the underlying ticker, which any thread may use. */
  public Ticker ticker() {
    return ticker;
  }
}
