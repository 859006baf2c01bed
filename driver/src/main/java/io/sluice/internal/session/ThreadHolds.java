package io.sluice.internal.session;

import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What each thread holds through the connections that it used last, so that none waits for itself.
 * This is a map under the scheduler's lock and no thread-local, which would keep Sluice's class
 * loader alive in a container's threads.
 */
final class ThreadHolds {
  /** How many overdrafts a thread and the tasks that it lends to may have at once. */
  static final int MAX_OVERDRAFTS = 3;

  static final class Hold {
    final Thread thread;
    int admissions;

    /** Its sessions that have a transaction, result or session lock open, with a slot or not. */
    int unfinished;

    int overdrafts;
    private int sessions;

    /** Waiters that get an overdraft as soon as one of this thread's ends. */
    private @Nullable Set<Session> borrowers;

    private Hold(Thread thread) {
      this.thread = thread;
    }

    void addBorrower(Session session) {
      if (borrowers == null) {
        borrowers = new LinkedHashSet<>();
      }
      borrowers.add(session);
    }

    void removeBorrower(Session session) {
      if (borrowers != null) {
        borrowers.remove(session);
      }
    }

    @Nullable Session nextBorrower() {
      return borrowers == null || borrowers.isEmpty() || admissions == 0
          ? null
          : borrowers.iterator().next();
    }
  }

  /** What one session adds to its thread's counts. */
  static final class Booking {
    @Nullable Hold hold;
    boolean unfinished;
    private boolean admitted;

    void set(boolean nowAdmitted, boolean nowUnfinished) {
      if (hold != null) {
        hold.admissions += Boolean.compare(nowAdmitted, admitted);
        hold.unfinished += Boolean.compare(nowUnfinished, unfinished);
        admitted = nowAdmitted;
        unfinished = nowUnfinished;
      }
    }
  }

  private final IdentityHashMap<Thread, Hold> holds = new IdentityHashMap<>();

  /** Makes a thread the one that a session's counts go to. They start from nothing. */
  Hold move(Booking booking, Thread thread) {
    detach(booking);
    Hold hold = holds.get(thread);
    if (hold == null) {
      hold = new Hold(thread);
      holds.put(thread, hold);
    }
    hold.sessions++;
    booking.hold = hold;
    return hold;
  }

  void detach(Booking booking) {
    Hold hold = booking.hold;
    booking.set(false, false);
    booking.hold = null;
    if (hold != null && --hold.sessions == 0) {
      holds.remove(hold.thread);
    }
  }

  boolean isEmpty() {
    return holds.isEmpty();
  }

  /** The outermost of a thread and its lenders that holds an admission. */
  @Nullable Hold holder(Hold own, List<Thread> lenders) {
    Hold holder = own.admissions > 0 ? own : null;
    for (Thread lender : lenders) {
      Hold hold = holds.get(lender);
      if (hold != null && hold.admissions > 0) {
        holder = hold;
      }
    }
    return holder;
  }

  /** Whether a thread or one of its lenders may hold locks in the database. */
  boolean mayHoldLocks(Hold own, List<Thread> lenders) {
    for (Thread lender : lenders) {
      Hold hold = holds.get(lender);
      if (hold != null && hold.unfinished > 0) {
        return true;
      }
    }
    return own.unfinished > 0;
  }
}
