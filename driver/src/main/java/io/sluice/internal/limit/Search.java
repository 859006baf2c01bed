package io.sluice.internal.limit;

import io.sluice.internal.limit.Baseline.News;
import io.sluice.internal.limit.Trial.Verdict;

/** Decides when another limit is worth a trial, and how far off it lies. Times are in seconds. */
final class Search {
  /** The lowest limit that is ever tried. */
  static final int FLOOR = 2;

  /** Where a limit with no ceiling starts. */
  static final int START = 32;

  /** This few admissions are never held back, unless there was overload before. */
  private static final int HARMLESS = 8;

  private static final double FINE_STEP = 1.2;
  private static final double STEP = 1.5;
  private static final double LEAP = Trial.LEAP;
  private static final double LONGEST_LEAP = 8;

  /**
   * Nothing but a trial shows that a database has recovered, so this bounds how long that takes.
   */
  private static final double RISE_EVERY = 2;

  /** After a lower limit has failed, the next one waits for a multiple of what that cost. */
  private static final double LEAST_THRIFT = 10;

  private static final double THRIFT_AFTER_LOSS = 40;
  private static final double MOST_THRIFT = 160;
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
  private double thrift = LEAST_THRIFT;
  private double sinceBound = Double.POSITIVE_INFINITY;
  private double sinceNewMix;
  private double untilFall;

  /** Whether more slots were seen to be of no use, and no long leap has succeeded since. */
  boolean bounded() {
    return bounded;
  }

  /** Whether the statements were last seen to change before this stint began. */
  boolean mixPredates(Stint stint) {
    return sinceNewMix > stint.whole().seconds() + Stint.SHORTEST_SECONDS;
  }

  void pass(double elapsed) {
    sinceBound += elapsed;
    sinceNewMix += elapsed;
    untilFall -= elapsed;
  }

  void note(News news, Stint stint) {
    switch (news) {
      case OTHER_STATEMENTS -> {
        evidence = Evidence.NONE;
        sinceNewMix = 0;
        riseStep = LEAP;
        riseSoon();
      }
      case SLOWER -> {
        if (bounded || stint.steady().running() > HARMLESS) {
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

  boolean wantsRise(Stint stint, double pace) {
    return stint.reached()
        && sinceBound > RISE_EVERY + 10 * pace
        && (riseStep >= LEAP || stint.measured(pace));
  }

  Trial rise(Stint stint, int demand, int ceiling, double pace) {
    int limit = stint.limit();
    long wanted = Math.round(Math.min(limit * riseStep, 2.0 * Math.max(limit, demand)));
    int candidate = (int) Math.min(ceiling, Math.max(limit + 1L, wanted));
    return new Trial(stint, stint.measured(pace), candidate);
  }

  boolean wantsFall(Stint stint, double pace) {
    double running = stint.steady().running();
    if (untilFall > 0 || stint.limit() <= FLOOR || !stint.measured(pace)) {
      return false;
    }
    return switch (evidence) {
      case OVERLOAD -> running > (stint.reached() ? FLOOR : HARMLESS);
      case ROOM -> false;
      // Statements that began in overload never slow down, so only a trial can find it.
      case NONE -> running > (stint.reached() ? HARMLESS : START) && sinceNewMix > 1 + 20 * pace;
    };
  }

  Trial fall(Stint stint) {
    long inUse = Math.min(stint.limit(), Math.round(stint.steady().running()));
    int candidate = (int) Math.max(FLOOR, Math.min(inUse - 1, Math.round(inUse / fallStep)));
    // A slowdown that ends by itself must not be put down to the lower limit. So the first step
    // down is compared with what comes after it, not with what came before.
    return new Trial(stint, descending, candidate);
  }

  /** Learns from a trial, and returns the limit to keep. */
  int conclude(Trial trial, Verdict verdict, boolean reached) {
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
    thrift = LEAST_THRIFT;
    return trial.higher();
  }

  /** A lower limit failed, and that cost this many seconds of full throughput. */
  void restFromFalls(double cost) {
    untilFall = thrift * Math.max(LEAST_COST, cost);
    thrift = Math.min(MOST_THRIFT, 2 * thrift);
  }

  private boolean keepsRise(Trial trial, Verdict verdict, boolean reached) {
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
    if (verdict == Verdict.UNCLEAR && step < LEAP && !trial.wasSharp()) {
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
    riseStep = step == STEP && trial.wasSharp() ? FINE_STEP : STEP;
    return false;
  }

  private boolean keepsFall(Trial trial, Verdict verdict) {
    if (verdict == Verdict.LOWER) {
      evidence = Evidence.OVERLOAD;
      foundBound();
      riseStep = STEP;
      fallStep = fallStep == FINE_STEP ? STEP : LEAP;
      thrift = LEAST_THRIFT;
      return true;
    }
    if (verdict == Verdict.ROOM) {
      evidence = Evidence.ROOM;
    }
    if (verdict == Verdict.ROOM || trial.wasDear()) {
      thrift = Math.max(thrift, THRIFT_AFTER_LOSS);
    }
    // A shorter step may fit where this one didn't; a longer one stands out from the noise.
    if (fallStep != STEP) {
      fallStep = STEP;
    } else if (trial.wasSharp()) {
      fallStep = FINE_STEP;
    } else if (verdict == Verdict.UNCLEAR) {
      fallStep = LEAP;
    }
    restFromFalls(trial.cost());
    return false;
  }

  private void foundBound() {
    bounded = true;
    sinceBound = 0;
  }
}
