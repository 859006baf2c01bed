package io.sluice.internal.session;

/** A connection pool behind a data source, as one engine knows it. */
public final class Pool {
  private volatile int size;

  /** The open sessions that use it. Guarded by the scheduler's lock. */
  private int sessions;

  /** Sets the most connections that it has, where 0 means that this is unknown or unbounded. */
  public void setSize(int connections) {
    size = connections;
  }

  int size() {
    return size;
  }

  /** Counts a session that comes or goes, and returns how many there are now. */
  int addSessions(int change) {
    sessions += change;
    return sessions;
  }
}
