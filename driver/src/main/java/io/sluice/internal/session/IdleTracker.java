package io.sluice.internal.session;

import io.sluice.internal.support.IndexedSet;

/**
 * Tells for how long one session has made no use of its admission. Statements only set a flag, and
 * each sweep turns that into a time, so that no statement reads the clock for this.
 */
final class IdleTracker {
  private final Session session;
  private final IndexedSet.Entry<IdleTracker> entry = new IndexedSet.Entry<>(this);
  private boolean used;
  private long idleSince;

  IdleTracker(Session session) {
    this.session = session;
  }

  Session session() {
    return session;
  }

  IndexedSet.Entry<IdleTracker> entry() {
    return entry;
  }

  void markUsed() {
    used = true;
  }

  /** Returns whether the session has been used since the last sweep, which now takes place. */
  boolean sweep(long now) {
    boolean active = used;
    for (Execution execution : session.open().list()) {
      active |= execution.pollFetched() || execution.isInDriver();
    }
    used = false;
    idleSince = active ? now : idleSince;
    return active;
  }

  /** Returns whether the session holds an admission that it has not used for the period. */
  boolean isIdleFor(long period, long now) {
    if (!session.admission().isHeld()
        || used
        || session.open().isExecuting()
        || now - idleSince < period) {
      return false;
    }
    return session.open().list().stream().noneMatch(Execution::hasFetched);
  }
}
