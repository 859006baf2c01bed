package io.sluice.internal.session;

import io.sluice.internal.support.Ticker;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Adds up the time that an execution spends inside the real driver, to compare with its rule's
 * {@code maxRunTime}. The time that the caller takes between two rows does not count.
 *
 * <p>The thread that executes or fetches writes it, and the sweeper reads it without a lock. So its
 * whole state is one number: the total while it is stopped, and the total less the time of the last
 * start while it runs. The lowest bit says which.
 */
final class RunTimer {
  private static final long RUNNING = 1;

  private final Ticker ticker;
  private final long limit;
  private final AtomicLong state = new AtomicLong();
  private boolean reported;

  /** Makes a timer that is running. */
  RunTimer(Ticker ticker, long limit) {
    this.ticker = ticker;
    this.limit = limit;
    start();
  }

  void start() {
    long seen = state.getPlain();
    if ((seen & RUNNING) == 0) {
      state.setRelease((seen - time()) | RUNNING);
    }
  }

  void stop() {
    state.setRelease(total(time()));
  }

  /** Returns true the first time that it is asked after the limit has been reached. */
  boolean pollExpired() {
    if (reported || total(time()) < limit) {
      return false;
    }
    reported = true;
    return true;
  }

  /**
   * The time is read before the state. Read after it, it could include some that followed a stop.
   */
  private long total(long now) {
    long seen = state.getAcquire();
    return (seen & RUNNING) == 0 ? seen : (seen & ~RUNNING) + now;
  }

  private long time() {
    return ticker.nanos() & ~RUNNING;
  }
}
