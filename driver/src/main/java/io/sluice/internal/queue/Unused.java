package io.sluice.internal.queue;

import java.util.ArrayList;
import java.util.List;

/** The instances and shares that have fallen out of use, until a sweep forgets them. */
final class Unused {
  private List<Forgettable> candidates = new ArrayList<>();

  void leave(Forgettable state) {
    if (--state.places == 0) {
      consider(state);
    }
  }

  void consider(Forgettable state) {
    state.recent = true;
    if (!state.listed) {
      state.listed = true;
      candidates.add(state);
    }
  }

  boolean isEmpty() {
    return candidates.isEmpty();
  }

  /** Says whether anything was forgotten. */
  boolean sweep(long now) {
    boolean forgot = false;
    List<Forgettable> kept = new ArrayList<>();
    for (Forgettable state : candidates) {
      if (state.places == 0 && state.recent) {
        state.recent = false;
        kept.add(state);
      } else {
        state.listed = false;
        forgot |= state.places == 0 && state.forget(now);
      }
    }
    candidates = kept;
    return forgot;
  }
}
