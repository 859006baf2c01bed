package io.sluice.internal.limit;

import org.jspecify.annotations.Nullable;

/** Remembers which statements usually run and how fast, and reports when either changes. */
final class WorkloadBaseline {
  /** The same statements must run this many times slower or faster to count as a change. */
  private static final double FACTOR = 1.5;

  /** A slowdown that is over sooner than this was a hiccup: a checkpoint or a collector's pause. */
  private static final double HICCUP_SECONDS = 1;

  enum Change {
    NONE,
    OTHER_STATEMENTS,
    SLOWER,
    FASTER
  }

  private @Nullable LatencySamples usual;

  /** False for early samples, which say nothing of speed because slow statements have not ended. */
  private boolean steady;

  private double slowerFor;

  /** Accepts the speed of the next measured window as the usual one. */
  void forgetSpeed() {
    steady = false;
  }

  Change read(MeasurementWindow window, boolean measured) {
    if (usual == null || !window.whole().resembles(usual)) {
      remember(window.whole(), false);
      return Change.OTHER_STATEMENTS;
    }
    if (!measured) {
      return Change.NONE;
    }
    LatencySamples now = window.steady();
    LatencySamples.Slowdown slowdown = now.against(usual);
    if (!steady || slowdown == null) {
      remember(now, true);
      return Change.NONE;
    }
    slowerFor = slowdown.surelyAbove(FACTOR) ? slowerFor + now.seconds() : 0;
    if (slowerFor < HICCUP_SECONDS && !slowdown.surelyBelow(1 / FACTOR)) {
      return Change.NONE;
    }
    remember(now, true);
    return slowdown.factor() > 1 ? Change.SLOWER : Change.FASTER;
  }

  private void remember(LatencySamples timings, boolean areSteady) {
    usual = new LatencySamples();
    usual.addAll(timings);
    steady = areSteady;
    slowerFor = 0;
  }
}
