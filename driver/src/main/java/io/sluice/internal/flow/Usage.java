package io.sluice.internal.flow;

/** The slot time that a project, partition or flow has used lately. It fades with age. */
public final class Usage {
  private static final double MEMORY_NANOS = 10e9;

  /** Fading costs an exponential, so it is done in steps of at least this length. */
  private static final long FADE_STEP_NANOS = 10_000_000;

  /** Less than this counts as no use at all. */
  private static final double NEGLIGIBLE_NANOS = 100_000;

  private double nanos;
  private long fadedAt;

  public void add(double moreNanos, long now) {
    if (nanos == 0) {
      fadedAt = now;
    } else if (now - fadedAt >= FADE_STEP_NANOS) {
      nanos *= Math.exp((fadedAt - now) / MEMORY_NANOS);
      fadedAt = now;
    }
    nanos += moreNanos;
  }

  /** Returns the logarithm of what is left of the usage at a time, or 0 if that is negligible. */
  double magnitude(long time) {
    return nanos <= NEGLIGIBLE_NANOS
        ? 0
        : Math.max(0, Math.log(nanos / NEGLIGIBLE_NANOS) + (fadedAt - time) / MEMORY_NANOS);
  }

  /**
   * Returns a number that is lower for whoever has used less. All usage fades at one rate, so the
   * ranks of different moments can be compared. A user with no usage ranks by how long it has
   * waited, so that a stream of new users can't keep an old one waiting for ever.
   *
   * @param origin any time, as long as it is the same for all ranks that are compared
   */
  public double rank(long waitingSince, long origin) {
    return magnitude(waitingSince) + (waitingSince - origin) / MEMORY_NANOS;
  }
}
