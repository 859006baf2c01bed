package io.sluice.internal.limit;

import org.jspecify.annotations.Nullable;

/**
 * How much throughput a rise in concurrency gained. The components are natural logarithms of
 * ratios, so a database with room has {@code throughput == concurrency}, and a saturated one has
 * {@code throughput <= 0}.
 *
 * @param concurrency how many more admissions were held
 * @param throughput how much more work was done
 * @param error the standard error of {@code throughput}
 */
record ThroughputGain(double concurrency, double throughput, double error) {
  /** From this share of a proportional gain on, the database has room. */
  static final double ROOM = 0.7;

  /** Under this share of a proportional gain, the further slots aren't worth having. */
  private static final double WORTHWHILE = 0.08;

  /** A machine's speed wanders about this much between seconds, however many statements it runs. */
  private static final double SPEED_NOISE = 0.025;

  /** A small decrease must show a real gain, or noise would lower the limit step by step. */
  private static final double SMALL_STEP_PENALTY = 0.25;

  private static final double SMALLEST_STEP = 0.1;

  /** Returns null if the two ran different statements, or about as many at once. */
  static @Nullable ThroughputGain between(
      LatencySamples lower, LatencySamples higher, double latency) {
    LatencySamples.Slowdown slowdown = higher.against(lower);
    double concurrency = Math.log(higher.running() / lower.running());
    if (slowdown == null || concurrency < SMALLEST_STEP) {
      return null;
    }
    // Little's law: throughput is admissions over their length, of which only the part spent in the
    // database has slowed down. Long statements end in waves, and a wave that a window just missed
    // must not pass for idle time.
    double inDatabase =
        Math.min(1, lower.busy() / lower.running() * (1 + latency / (2 * lower.seconds())));
    double slowed = inDatabase * slowdown.factor();
    double length = 1 - inDatabase + slowed;
    double byLatency = concurrency - Math.log(length);
    // That misses what waiting itself costs: for very short statements, waking a thread for each.
    // Counting the work done shows it, as far as it exceeds what a wave could explain.
    double seconds = Math.min(lower.seconds(), higher.seconds());
    double byCount = Math.log(higher.busy() / lower.busy() / slowdown.factor()) - latency / seconds;
    double noise = SPEED_NOISE / Math.sqrt(Math.min(1, seconds));
    return new ThroughputGain(
        concurrency,
        Math.max(byLatency, byCount),
        Math.hypot(slowdown.error() * slowed / length, noise));
  }

  /** Whether the further slots paid, by a margin of that many standard errors. */
  boolean paid(double errors) {
    return throughput - errors * error > WORTHWHILE * concurrency;
  }

  /** Whether they didn't pay, and the gain is surely under that share of a proportional one. */
  boolean wastedAndUnder(double share) {
    return throughput < WORTHWHILE * (concurrency - SMALL_STEP_PENALTY)
        && throughput + 1.5 * error < share * concurrency;
  }

  boolean showsRoom() {
    return throughput > ROOM * concurrency;
  }
}
