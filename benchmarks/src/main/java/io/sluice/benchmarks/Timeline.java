package io.sluice.benchmarks;

import java.util.concurrent.locks.LockSupport;

/** Counts seconds from a moment that several threads agree on. */
public final class Timeline {
  private final long origin;

  private Timeline(long origin) {
    this.origin = origin;
  }

  /** Second zero lies that far ahead, which leaves time to start threads. */
  public static Timeline startingIn(double seconds) {
    return new Timeline(System.nanoTime() + (long) (seconds * 1e9));
  }

  /** Sleeps for a time that may be shorter than a millisecond. */
  public static void sleep(double seconds) throws InterruptedException {
    startingIn(seconds).sleepUntil(0);
  }

  /** The present second, which is negative before the start. */
  public double now() {
    return (System.nanoTime() - origin) / 1e9;
  }

  /** Returns at once if that second has passed. */
  public void sleepUntil(double second) throws InterruptedException {
    for (double left = second - now(); left > 0; left = second - now()) {
      LockSupport.parkNanos((long) (left * 1e9));
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
  }
}
