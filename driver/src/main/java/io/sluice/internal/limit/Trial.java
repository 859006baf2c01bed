package io.sluice.internal.limit;

import org.jspecify.annotations.Nullable;

/**
 * Takes turns between the present limit and a candidate until one is seen to be better. A clear
 * difference ends it after one turn. A small one takes several, which is cheap because it is small.
 */
final class Trial {
  private static final int MOST_TURNS = 7;

  /** A rise by this factor or more may be accepted on a first impression. */
  static final double LEAP = 2;

  /** With an error under this, choosing wrongly costs little. */
  private static final double PRECISE = 0.04;

  /** With an error over this, there is as good as nothing to compare. */
  private static final double HOPELESS = 0.7;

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
  private final Timings before;
  private final Timings atPresent = new Timings();
  private final Timings atCandidate = new Timings();
  private int turns;
  private double secondsAtCandidate;
  private double loss;
  private double error;

  /**
   * Begins with the candidate's turn.
   *
   * @param countsBefore whether the stint before may stand for the present limit
   */
  Trial(Stint before, boolean countsBefore, int candidate) {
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
  boolean wasDear() {
    return loss > 0.25;
  }

  /** Whether the measurements were good enough for a short step to show. */
  boolean wasSharp() {
    return error < 2 * PRECISE;
  }

  /** Looks at the turn in progress, and ends it if it is complete. Null: no verdict yet. */
  @Nullable Verdict judge(Stint turn, double pace) {
    if (!turn.glimpsed(pace)) {
      return null;
    }
    Timings.Slowdown slowdown = turn.whole().against(before);
    // After a leap, even a hundredfold slowdown may be the limit's doing.
    boolean leapt = limit() >= LEAP * present;
    if (slowdown == null || (!leapt && !turn.whole().resembles(before))) {
      return Verdict.VOID;
    }
    if (turns == 0 && leapt) {
      Verdict early = firstImpression(turn.whole(), slowdown, pace);
      if (early != null) {
        return early;
      }
    }
    if (!turn.measured(pace)) {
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
    Gain gain =
        rises()
            ? Gain.between(atPresent, atCandidate, pace)
            : Gain.between(atCandidate, atPresent, pace);
    if (gain == null) {
      return Verdict.VOID;
    }
    loss = gain.paid(2) ? 1 - Math.exp(-gain.throughput()) : 0;
    error = gain.error();
    return verdict(gain);
  }

  private @Nullable Verdict verdict(Gain gain) {
    boolean last = turns >= MOST_TURNS;
    if (gain.paid(last && gain.error() < PRECISE ? 0.5 : 2)) {
      return gain.showsRoom() ? Verdict.ROOM : Verdict.HIGHER;
    }
    if (gain.wastedAndUnder(last ? Gain.ROOM : 0.2)) {
      return Verdict.LOWER;
    }
    // A step that drowns in the noise is better replaced by a longer one than repeated.
    boolean drowned = higher() < LEAP * lower() && gain.error() > Gain.ROOM * gain.concurrency();
    return last || drowned ? Verdict.UNCLEAR : null;
  }

  /**
   * Judges a leap by the rate at which work has got done since. That shows after one statement's
   * length, where steady timings take several.
   */
  private @Nullable Verdict firstImpression(Timings since, Timings.Slowdown slowdown, double pace) {
    double step = since.running() / before.running();
    if (step < SHORTEST_SEEN_LEAP) {
      return null;
    }
    double work = since.busy() / slowdown.factor() / Math.min(before.busy(), before.running());
    double doubt = 1 + Math.min(0.25, 1 / Math.sqrt(before.samples()));
    if (work * doubt * Math.min(1, since.seconds() / pace) > Math.pow(step, Gain.ROOM)) {
      return Verdict.ROOM;
    }
    if (slowdown.error() > HOPELESS || before.samples() < FEWEST_SAMPLES) {
      return Verdict.VOID;
    }
    return work < 1 && slowdown.surelyAbove(Math.pow(step, Gain.ROOM)) ? Verdict.LOWER : null;
  }
}
