package io.sluice.internal.session;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.QueueInstance;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The sessions that one thread was the last to use. A thread with two connections could wait on one
 * for a slot that it holds through the other, and this is how Sluice knows.
 */
final class ThreadSessions {
  /** How many overdrafts a thread and its tasks may have at once. */
  private static final int MAX_OVERDRAFTS = 3;

  private final Thread thread;
  private final List<Session> sessions = new ArrayList<>(2);
  private int overdrafts;

  /** The waiters, its own or its tasks', that may overdraw once one of its overdrafts has ended. */
  private @Nullable Set<Admission> waiters;

  ThreadSessions(Thread thread) {
    this.thread = thread;
  }

  Thread thread() {
    return thread;
  }

  void add(Session session) {
    sessions.add(session);
  }

  /** Returns whether any session is left. */
  boolean remove(Session session) {
    sessions.remove(sessions.lastIndexOf(session));
    return !sessions.isEmpty();
  }

  /** Returns the instances in which it holds a slot. */
  List<QueueInstance> slots() {
    List<QueueInstance> slots = List.of();
    for (Session session : sessions) {
      if (session.admission().isHeld()) {
        slots = slots.isEmpty() ? new ArrayList<>() : slots;
        slots.addAll(session.admission().slots());
      }
    }
    return slots;
  }

  boolean mayHoldLocks() {
    for (Session session : sessions) {
      if (session.mayHoldLocks()) {
        return true;
      }
    }
    return false;
  }

  boolean mayOverdraw() {
    return overdrafts < MAX_OVERDRAFTS;
  }

  void overdraftTaken() {
    overdrafts++;
  }

  /** Returns the waiter that is first in line for the overdraft that has ended, if any. */
  @Nullable Admission overdraftEnded() {
    overdrafts--;
    return waiters == null || waiters.isEmpty() ? null : waiters.iterator().next();
  }

  void addWaiter(Admission waiter) {
    waiters = waiters == null ? new LinkedHashSet<>() : waiters;
    waiters.add(waiter);
  }

  void removeWaiter(Admission waiter) {
    if (waiters != null) {
      waiters.remove(waiter);
    }
  }
}
