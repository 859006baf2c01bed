package io.sluice.internal.support;

import java.util.concurrent.locks.LockSupport;

/** The only source of time, so that tests can move it by hand. */
public interface Ticker {
  Ticker SYSTEM =
      new Ticker() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }

        @Override
        public void parkUntil(Object blocker, long deadline) {
          LockSupport.parkNanos(blocker, deadline - System.nanoTime());
        }
      };

  /** Nanoseconds since an arbitrary origin: only differences mean anything. */
  long nanos();

  /** Parks until the deadline, an unpark or an interrupt. May return early. */
  void parkUntil(Object blocker, long deadline);
}
