package io.sluice.internal.limit;

import org.jspecify.annotations.Nullable;

/** Remembers how the statements have been running, and tells when that has changed. */
final class Baseline {
  /** The same statements running this many times slower or faster is news. */
  private static final double FACTOR = 1.5;

  /** A slowdown that is over sooner than this was a hiccup: a checkpoint or a collector's pause. */
  private static final double HICCUP_SECONDS = 1;

  enum News {
    NONE,
    OTHER_STATEMENTS,
    SLOWER,
    FASTER
  }

  private @Nullable Timings usual;

  /** Early timings tell which statements run but not how fast: the slow ones haven't ended yet. */
  private boolean steady;

  private double slowerFor;

  /** Accepts the speed of the next measured stint as the usual one. */
  void forgetSpeed() {
    steady = false;
  }

  News read(Stint stint, boolean measured) {
    if (usual == null || !stint.whole().resembles(usual)) {
      remember(stint.whole(), false);
      return News.OTHER_STATEMENTS;
    }
    if (!measured) {
      return News.NONE;
    }
    Timings now = stint.steady();
    Timings.Slowdown slowdown = now.against(usual);
    if (!steady || slowdown == null) {
      remember(now, true);
      return News.NONE;
    }
    slowerFor = slowdown.surelyAbove(FACTOR) ? slowerFor + now.seconds() : 0;
    if (slowerFor < HICCUP_SECONDS && !slowdown.surelyBelow(1 / FACTOR)) {
      return News.NONE;
    }
    remember(now, true);
    return slowdown.factor() > 1 ? News.SLOWER : News.FASTER;
  }

  private void remember(Timings timings, boolean areSteady) {
    usual = new Timings();
    usual.addAll(timings);
    steady = areSteady;
    slowerFor = 0;
  }
}
