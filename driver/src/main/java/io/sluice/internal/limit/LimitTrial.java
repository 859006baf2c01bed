package io.sluice.internal.limit;

import org.jspecify.annotations.Nullable;

/**
 * Alternates between the present limit and a candidate until one proves better. A clear difference
 * ends the trial after one turn. A small one takes several, but then the worse limit costs little.
 */
final class LimitTrial {
  private static final int MOST_TURNS = 7;

  /** A rise by this factor or more is a leap, which may be accepted on a rough estimate. */
  static final double LEAP = 2;

  /** With an error under this, choosing wrongly costs little. */
  private static final double PRECISE = 0.04;

  /** With a standard error over this, a comparison means nothing. */
  private static final double MAX_USABLE_ERROR = 0.7;

  /** The first few statements to end are the quick ones, and make any later ones look slow. */
  private static final int FEWEST_SAMPLES = 8;

  /** A leap that admitted fewer than this many times more statements says little. */
  private static final double SHORTEST_SEEN_LEAP = 1.25;

  enum Verdict {
    /** Throughput grew almost in step with concurrency. */
    ROOM,
    /** The higher limit did more work. */
    HIGHER,
    /** The lower limit did as much. */
    LOWER,
    /** The measurements don't tell. */
    UNCLEAR,
    /** There was nothing to compare: the statements changed, or the limit made no difference. */
    VOID
  }

  private final int present;
  private final int candidate;
  private final LatencySamples before;
  private final LatencySamples atPresent = new LatencySamples();
  private final LatencySamples atCandidate = new LatencySamples();
  private int turns;
  private double secondsAtCandidate;
  private double loss;
  private double error;

  /**
   * Begins with the candidate's turn.
   *
   * @param countsBefore whether the window before may stand for the present limit
   */
  LimitTrial(MeasurementWindow before, boolean countsBefore, int candidate) {
    this.present = before.limit();
    this.candidate = candidate;
    this.before = before.whole();
    if (countsBefore) {
      atPresent.addAll(before.steady());
    }
  }

  boolean rises() {
    return candidate > present;
  }

  int lower() {
    return Math.min(present, candidate);
  }

  int higher() {
    return Math.max(present, candidate);
  }

  /** The limit whose turn it is. */
  int limit() {
    return turns % 2 == 0 ? candidate : present;
  }

  /** The work that trying a lower limit has surely cost, in seconds of full throughput. */
  double cost() {
    return loss * secondsAtCandidate;
  }

  /** Whether a lower limit lost so much that it should not be tried again soon. */
  boolean wasCostly() {
    return loss > 0.25;
  }

  /** Whether the measurements were good enough for a short step to show. */
  boolean wasPrecise() {
    return error < 2 * PRECISE;
  }

  /** Ends the current turn if it is complete. Returns null while there is no verdict. */
  @Nullable Verdict judge(MeasurementWindow turn, double latency) {
    if (!turn.hasFirstEstimate(latency)) {
      return null;
    }
    LatencySamples.Slowdown slowdown = turn.whole().against(before);
    // After a leap, even a hundredfold slowdown may be the limit's doing.
    boolean leapt = limit() >= LEAP * present;
    if (slowdown == null || (!leapt && !turn.whole().resembles(before))) {
      return Verdict.VOID;
    }
    if (turns == 0 && leapt) {
      Verdict early = earlyVerdict(turn.whole(), slowdown, latency);
      if (early != null) {
        return early;
      }
    }
    if (!turn.measured(latency)) {
      return null;
    }
    if (limit() == candidate) {
      atCandidate.addAll(turn.steady());
      secondsAtCandidate += turn.whole().seconds();
    } else {
      atPresent.addAll(turn.steady());
    }
    turns++;
    if (atPresent.samples() == 0) {
      return null;
    }
    ThroughputGain gain =
        rises()
            ? ThroughputGain.between(atPresent, atCandidate, latency)
            : ThroughputGain.between(atCandidate, atPresent, latency);
    if (gain == null) {
      return Verdict.VOID;
    }
    loss = gain.paid(2) ? 1 - Math.exp(-gain.throughput()) : 0;
    error = gain.error();
    return verdict(gain);
  }

  private @Nullable Verdict verdict(ThroughputGain gain) {
    boolean last = turns >= MOST_TURNS;
    if (gain.paid(last && gain.error() < PRECISE ? 0.5 : 2)) {
      return gain.showsRoom() ? Verdict.ROOM : Verdict.HIGHER;
    }
    if (gain.wastedAndUnder(last ? ThroughputGain.ROOM : 0.2)) {
      return Verdict.LOWER;
    }
    // If noise hides the effect of a step, a longer step is better than another turn.
    boolean drowned =
        higher() < LEAP * lower() && gain.error() > ThroughputGain.ROOM * gain.concurrency();
    return last || drowned ? Verdict.UNCLEAR : null;
  }

  /**
   * Judges a leap by the rate at which work has got done since. That shows after one statement's
   * length, where steady timings take several.
   */
  private @Nullable Verdict earlyVerdict(
      LatencySamples since, LatencySamples.Slowdown slowdown, double latency) {
    double step = since.running() / before.running();
    if (step < SHORTEST_SEEN_LEAP) {
      return null;
    }
    double work = since.busy() / slowdown.factor() / Math.min(before.busy(), before.running());
    double doubt = 1 + Math.min(0.25, 1 / Math.sqrt(before.samples()));
    if (work * doubt * Math.min(1, since.seconds() / latency)
        > Math.pow(step, ThroughputGain.ROOM)) {
      return Verdict.ROOM;
    }
    if (slowdown.error() > MAX_USABLE_ERROR || before.samples() < FEWEST_SAMPLES) {
      return Verdict.VOID;
    }
    return work < 1 && slowdown.surelyAbove(Math.pow(step, ThroughputGain.ROOM))
        ? Verdict.LOWER
        : null;
  }
}
