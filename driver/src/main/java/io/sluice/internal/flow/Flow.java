package io.sluice.internal.flow;

import org.jspecify.annotations.Nullable;

/** How many admissions one flow has, and how long they take. Times are in nanoseconds. */
public final class Flow {
  /** A flow's admissions are timed about once for each such stretch of their time. */
  private static final long SAMPLE_EVERY = 200_000;

  private static final int LONGEST_SAMPLING_STRIDE = 64;

  /** The weight of the latest timing in an average. */
  private static final double WEIGHT = 0.25;

  /** The best time rises by this factor with each timing, so that an old record is forgotten. */
  private static final double BEST_DRIFT = 1.0005;

  /** Each such stretch of waiting makes up for having used e times as much as another flow. */
  private static final double WAIT_PER_MAGNITUDE = 0.5e9;

  private static final double REQUEST_TIME_DECAY = 0.95;

  private final long key;

  /**
   * Stands for all statements of its project, partition and source that arrive for the first time.
   */
  private final @Nullable Flow unseen;

  private final Usage usage = new Usage();
  private int arrivals;
  private long endings;
  private int running;
  private int waiting;
  private int untilSample;

  /** When an admission last ended, or the first of those that are running began. */
  private long progressAt;

  private double holdTime;
  private double statementTime;
  private double bestStatementTime;
  private double requestTime;

  /** With null, it is itself the flow of all unseen statements. */
  Flow(long key, @Nullable Flow unseen) {
    this.key = key;
    this.unseen = unseen;
  }

  long key() {
    return key;
  }

  void countArrival() {
    arrivals = Math.max(arrivals, arrivals + 1);
  }

  /** Returns how often it has been seen, up to a large number. */
  public int arrivals() {
    return arrivals;
  }

  /**
   * Returns the flow with which its latest arrival is ordered and limited. Statements that arrive
   * for the first time share one. Otherwise a flood of new fingerprints would get a fresh start
   * with every statement, and starve the flows that are known.
   */
  public Flow group() {
    return arrivals <= 1 && unseen != null ? unseen : this;
  }

  public int running() {
    return running;
  }

  /** Returns how many of its admissions have ended, whether they were timed or not. */
  public long endings() {
    return endings;
  }

  public int waiting() {
    return waiting;
  }

  /**
   * Returns a number that is lower for the flow that should go first. That is the one which has
   * used less time. But waiting makes up for usage, so no flow goes without a slot for more than
   * seconds.
   *
   * @param origin any time, as long as it is the same for all ranks that are compared
   */
  public double rank(long waitingSince, long origin) {
    long unservedSince = endings > 0 && progressAt - waitingSince > 0 ? progressAt : waitingSince;
    return usage.magnitude(unservedSince) + (unservedSince - origin) / WAIT_PER_MAGNITUDE;
  }

  /** Returns whether its timings say anything about its next admission. */
  public boolean hasHistory() {
    return holdTime > 0 && unseen != null;
  }

  /** Returns how long its admissions usually hold their slots, or 0 if none has ended. */
  public double holdTime() {
    return holdTime;
  }

  /**
   * Returns the same, but counts running admissions too, so a flow that has turned slow shows at
   * once.
   */
  public double holdTimeSoFar(long now) {
    return running > 0 ? Math.max(holdTime, (double) (now - progressAt)) : holdTime;
  }

  /** Returns how long its first statement usually takes in the database. */
  public double statementTime() {
    return statementTime;
  }

  /** Returns about how long its first statement takes in a database that has room. */
  public double bestStatementTime() {
    return bestStatementTime;
  }

  /** Returns how long the requests that began with this flow went on for under their deadline. */
  public double requestTime() {
    return requestTime;
  }

  public void addWaiting(int change) {
    waiting += change;
  }

  /**
   * Returns whether to time the admission that arrives. Quick flows would pay dearly for the clock.
   */
  public boolean takeSample() {
    return --untilSample <= 0;
  }

  public void started(long now) {
    if (running++ == 0) {
      progressAt = now;
    }
  }

  /**
   * An admission has ended.
   *
   * @param held negative if it was not timed
   * @return the time that it is charged with
   */
  public double ended(long held, long now) {
    running--;
    endings++;
    progressAt = now;
    if (held > 0) {
      holdTime = average(holdTime, (double) held);
      untilSample = (int) Math.min(LONGEST_SAMPLING_STRIDE, SAMPLE_EVERY / holdTime);
    }
    double charge = held >= 0 ? held : holdTime;
    usage.add(charge, now);
    return charge;
  }

  /** The first statement of one of its admissions has succeeded after this long. */
  public void statementEnded(long nanos) {
    statementTime = average(statementTime, (double) nanos);
    bestStatementTime =
        bestStatementTime == 0 ? nanos : Math.min((double) nanos, bestStatementTime * BEST_DRIFT);
  }

  void requestWentOnFor(long nanos) {
    requestTime = Math.max((double) nanos, requestTime * REQUEST_TIME_DECAY);
  }

  private static double average(double average, double sample) {
    return Math.max(1, average == 0 ? sample : average + WEIGHT * (sample - average));
  }
}
