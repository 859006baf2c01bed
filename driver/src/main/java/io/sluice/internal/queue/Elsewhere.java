package io.sluice.internal.queue;

import java.util.function.Function;

/**
 * What the other processes have in a shared instance.
 *
 * @param still the nanoseconds since a slot last changed hands there
 * @param overRate whether all processes together have used up its rate; known only if one waits
 * @param byProject known only where {@link Demand#bound} is passed
 */
public record Elsewhere(
    int held,
    int waiting,
    int places,
    long still,
    boolean overRate,
    Function<String, Waiters> byProject) {

  public static final Elsewhere NONE =
      new Elsewhere(0, 0, 0, Chain.FOREVER, false, project -> Waiters.NONE);

  /** One project's waiters. */
  public record Waiters(int interactive, int batch) {
    public static final Waiters NONE = new Waiters(0, 0);
  }
}
