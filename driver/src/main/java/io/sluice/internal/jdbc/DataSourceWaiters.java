package io.sluice.internal.jdbc;

import io.sluice.internal.session.Execution;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The executions of one data source that wait for an admission. */
final class DataSourceWaiters {
  private static final String CLOSED = "its SluiceDataSource was closed";

  private final Set<Execution> all = ConcurrentHashMap.newKeySet();

  /** Those that keep a pooled connection while they wait. Its own monitor guards it. */
  private final Set<Execution> holders = new HashSet<>();

  private volatile boolean closed;

  void add(Execution waiter) {
    all.add(waiter);
    if (closed) {
      waiter.session().cancelWaits(CLOSED);
    }
  }

  /** Counts a waiter as keeping a pooled connection. Returns false if too many others do. */
  boolean addHolder(Execution waiter, int most) {
    synchronized (holders) {
      if (holders.size() < most) {
        holders.add(waiter);
      }
      return holders.contains(waiter);
    }
  }

  void remove(Execution waiter) {
    all.remove(waiter);
    synchronized (holders) {
      holders.remove(waiter);
    }
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  boolean isClosed() {
    return closed;
  }

  /** Ends every wait, and each later one as soon as it begins. */
  void close() {
    closed = true;
    all.forEach(waiter -> waiter.session().cancelWaits(CLOSED));
  }
}
