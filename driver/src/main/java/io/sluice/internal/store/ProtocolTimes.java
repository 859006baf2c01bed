package io.sluice.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;

/** The protocol's times, in nanoseconds. */
final class ProtocolTimes {
  /** With the store's sweep and a waiter's poll, a dead process's slots are back within 10 s. */
  static final Duration LEASE = Duration.ofSeconds(8);

  /** A grant that is acted on later than this after its report may have outlived the lease. */
  static final long GRANT_LIFE = LEASE.toNanos() * 3 / 4;

  /** For how long after a grant its slot may go to other statements of this process. */
  static final long REUSE = MILLISECONDS.toNanos(20);

  /** How old another process's counts can be: the reuse time, and some for its sync. */
  static final long GRACE = REUSE * 3 / 2;

  static final long HEARTBEAT = MILLISECONDS.toNanos(1000);

  /** A process that hears of grants polls only to find slots whose holder has died. */
  static final long POLL_LISTENING = MILLISECONDS.toNanos(500);

  /** One that does not polls the more rarely, the longer it has had no grant. */
  static final long POLL_SOONEST = MILLISECONDS.toNanos(2);

  static final long POLL_LATEST = MILLISECONDS.toNanos(100);

  /** Between syncs that fail, while statements run or wait. */
  static final long RETRY = MILLISECONDS.toNanos(250);

  /** Long enough to sit out a quick restart, or one sync that times out, with exact limits. */
  static final long AWAY_AFTER = MILLISECONDS.toNanos(3000);

  private ProtocolTimes() {}

  /** Returns how long a process with waiters lets pass before it asks again. */
  static long pollInterval(boolean listening, long sinceLastGrant) {
    return listening
        ? POLL_LISTENING
        : Math.max(POLL_SOONEST, Math.min(POLL_LATEST, sinceLastGrant / 4));
  }
}
