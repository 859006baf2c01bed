package io.sluice.internal.support;

import java.util.ArrayList;
import java.util.List;

/**
 * Evicts reference-counted objects that have gone unused for a whole round. Evicting an object the
 * moment that its count reaches zero would make a lone client rebuild it for every statement. Not
 * thread-safe.
 */
public final class Evictor {
  /** An object that is kept while it has users, and for one or two rounds more. */
  public abstract static class Evictable {
    private int users;
    private boolean listed;
    private boolean usedThisRound;

    public final int users() {
      return users;
    }

    public final void retain() {
      users++;
    }

    /** Removes the object from its owner, unless something else still needs it. */
    protected abstract void evict();
  }

  private List<Evictable> candidates = new ArrayList<>();

  /** Undoes one {@link Evictable#retain}. */
  public void release(Evictable object) {
    object.users--;
    consider(object);
  }

  /** Makes the object a candidate for eviction, if it has no users. */
  public void consider(Evictable object) {
    if (object.users == 0) {
      object.usedThisRound = true;
      list(object);
    }
  }

  public boolean hasCandidates() {
    return !candidates.isEmpty();
  }

  /** Starts a round. The caller must pass each of the returned candidates to {@link #visit}. */
  public List<Evictable> startRound() {
    List<Evictable> round = candidates;
    candidates = new ArrayList<>();
    return round;
  }

  /** Returns whether the candidate was asked to evict itself. */
  public boolean visit(Evictable candidate) {
    candidate.listed = false;
    if (candidate.users > 0) {
      return false;
    }
    if (candidate.usedThisRound) {
      candidate.usedThisRound = false;
      list(candidate);
      return false;
    }
    candidate.evict();
    return true;
  }

  private void list(Evictable object) {
    if (!object.listed) {
      object.listed = true;
      candidates.add(object);
    }
  }
}
