package io.sluice.benchmarks.harm;

import java.util.Locale;

/** When a client begins its script. One that falls behind a schedule catches up when it can. */
sealed interface Pacing {
  String describe();

  /** Each client begins again as soon as it has finished. */
  record ClosedLoop() implements Pacing {
    @Override
    public String describe() {
      return "in a closed loop";
    }
  }

  /** The clients begin at random moments, at that mean rate for the whole group. */
  record Steady(double perSecond) implements Pacing {
    @Override
    public String describe() {
      return String.format(Locale.ROOT, "%,.1f times a second in all", perSecond);
    }
  }

  /** All the clients begin at the same moment. */
  record Bursts(double everySeconds) implements Pacing {
    @Override
    public String describe() {
      return String.format(Locale.ROOT, "all at once every %.1f s", everySeconds);
    }
  }
}
