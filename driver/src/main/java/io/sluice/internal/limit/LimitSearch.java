package io.sluice.internal.limit;

import io.sluice.internal.limit.LimitTrial.Verdict;
import io.sluice.internal.limit.WorkloadBaseline.Change;

/** Decides when to try a higher or lower limit, and by what step. Times are in seconds. */
final class LimitSearch {
  /** The lowest limit that is ever tried. */
  static final int FLOOR = 2;

  /** Where a limit with no ceiling starts. */
  static final int START = 32;

  /** A limit is not lowered below this many admissions, unless there was overload before. */
  private static final int HARMLESS = 8;

  private static final double FINE_STEP = 1.2;
  private static final double STEP = 1.5;
  private static final double LEAP = LimitTrial.LEAP;
  private static final double LONGEST_LEAP = 8;

  /** Seconds between tries of a higher limit. Only a trial shows that a database has recovered. */
  private static final double RISE_EVERY = 2;

  /** After a lower limit has failed, the next one waits for a multiple of what that cost. */
  private static final double MIN_BACKOFF = 10;

  private static final double BACKOFF_AFTER_LOSS = 40;
  private static final double MAX_BACKOFF = 160;
  private static final double LEAST_COST = 0.05;

  private enum Evidence {
    NONE,
    ROOM,
    OVERLOAD
  }

  private Evidence evidence = Evidence.NONE;
  private boolean bounded;
  private boolean descending;
  private double riseStep = LEAP;
  private double fallStep = STEP;
  private double backoff = MIN_BACKOFF;
  private double sinceBound = Double.POSITIVE_INFINITY;
  private double sinceNewMix;
  private double untilFall;

  /** Whether more slots were seen to be of no use, and no long leap has succeeded since. */
  boolean bounded() {
    return bounded;
  }

  /** Whether the statements were last seen to change before this window began. */
  boolean mixPredates(MeasurementWindow window) {
    return sinceNewMix > window.whole().seconds() + MeasurementWindow.SHORTEST_SECONDS;
  }

  void pass(double elapsed) {
    sinceBound += elapsed;
    sinceNewMix += elapsed;
    untilFall -= elapsed;
  }

  void note(Change change, MeasurementWindow window) {
    switch (change) {
      case OTHER_STATEMENTS -> {
        evidence = Evidence.NONE;
        sinceNewMix = 0;
        riseStep = LEAP;
        riseSoon();
      }
      case SLOWER -> {
        if (bounded || window.steady().running() > HARMLESS) {
          evidence = Evidence.OVERLOAD;
        }
      }
      case FASTER -> riseSoon();
      case NONE -> {}
    }
  }

  void riseSoon() {
    sinceBound = Double.POSITIVE_INFINITY;
  }

  boolean wantsRise(MeasurementWindow window, double latency) {
    return window.reached()
        && sinceBound > RISE_EVERY + 10 * latency
        && (riseStep >= LEAP || window.measured(latency));
  }

  LimitTrial rise(MeasurementWindow window, int demand, int ceiling, double latency) {
    int limit = window.limit();
    long wanted = Math.round(Math.min(limit * riseStep, 2.0 * Math.max(limit, demand)));
    int candidate = (int) Math.min(ceiling, Math.max(limit + 1L, wanted));
    return new LimitTrial(window, window.measured(latency), candidate);
  }

  boolean wantsFall(MeasurementWindow window, double latency) {
    double running = window.steady().running();
    if (untilFall > 0 || window.limit() <= FLOOR || !window.measured(latency)) {
      return false;
    }
    return switch (evidence) {
      case OVERLOAD -> running > (window.reached() ? FLOOR : HARMLESS);
      case ROOM -> false;
      // Statements that began in overload never slow down, so only a trial can find it.
      case NONE ->
          running > (window.reached() ? HARMLESS : START) && sinceNewMix > 1 + 20 * latency;
    };
  }

  LimitTrial fall(MeasurementWindow window) {
    long inUse = Math.min(window.limit(), Math.round(window.steady().running()));
    int candidate = (int) Math.max(FLOOR, Math.min(inUse - 1, Math.round(inUse / fallStep)));
    // A slowdown that ends by itself must not be put down to the lower limit. So the first step
    // down is compared with what comes after it, not with what came before.
    return new LimitTrial(window, descending, candidate);
  }

  /** Learns from a trial, and returns the limit to keep. */
  int conclude(LimitTrial trial, Verdict verdict, boolean reached) {
    descending = verdict == Verdict.LOWER && (!trial.rises() || riseStep >= LEAP);
    if (verdict == Verdict.VOID) {
      sinceNewMix = 0;
    }
    if (!trial.rises()) {
      return keepsFall(trial, verdict) ? trial.lower() : trial.higher();
    }
    if (!keepsRise(trial, verdict, reached)) {
      return trial.lower();
    }
    // What failed from lower down says nothing about a fall from here.
    untilFall = Math.min(untilFall, RISE_EVERY);
    backoff = MIN_BACKOFF;
    return trial.higher();
  }

  /** Delays the next decrease, after one that failed and cost this many seconds of throughput. */
  void postponeFalls(double cost) {
    untilFall = backoff * Math.max(LEAST_COST, cost);
    backoff = Math.min(MAX_BACKOFF, 2 * backoff);
  }

  private boolean keepsRise(LimitTrial trial, Verdict verdict, boolean reached) {
    double step = riseStep;
    if (verdict == Verdict.ROOM) {
      evidence = Evidence.ROOM;
      bounded &= step <= LEAP;
      riseStep = Math.min(LONGEST_LEAP, Math.max(STEP, step * step));
      return true;
    }
    if (verdict == Verdict.VOID) {
      riseStep = LEAP;
      return step >= LEAP || !reached;
    }
    if (verdict == Verdict.UNCLEAR && step < LEAP && !trial.wasPrecise()) {
      riseStep = LEAP;
      return false;
    }
    evidence = Evidence.OVERLOAD;
    fallStep = step >= LEAP ? LEAP : fallStep;
    if (verdict == Verdict.HIGHER) {
      riseStep = STEP;
      return true;
    }
    foundBound();
    riseStep = step == STEP && trial.wasPrecise() ? FINE_STEP : STEP;
    return false;
  }

  private boolean keepsFall(LimitTrial trial, Verdict verdict) {
    if (verdict == Verdict.LOWER) {
      evidence = Evidence.OVERLOAD;
      foundBound();
      riseStep = STEP;
      fallStep = fallStep == FINE_STEP ? STEP : LEAP;
      backoff = MIN_BACKOFF;
      return true;
    }
    if (verdict == Verdict.ROOM) {
      evidence = Evidence.ROOM;
    }
    if (verdict == Verdict.ROOM || trial.wasCostly()) {
      backoff = Math.max(backoff, BACKOFF_AFTER_LOSS);
    }
    // A shorter step may fit where this one didn't; a longer one stands out from the noise.
    if (fallStep != STEP) {
      fallStep = STEP;
    } else if (trial.wasPrecise()) {
      fallStep = FINE_STEP;
    } else if (verdict == Verdict.UNCLEAR) {
      fallStep = LEAP;
    }
    postponeFalls(trial.cost());
    return false;
  }

  private void foundBound() {
    bounded = true;
    sinceBound = 0;
  }
}
