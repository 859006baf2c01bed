package io.sluice.benchmarks.harm;

import java.util.Locale;

/** How long a step takes on an idle database: usually one time, and in a share of cases another. */
record Length(double usualMillis, double otherMillis, double otherShare) {
  static Length of(double millis) {
    return new Length(millis, millis, 0);
  }

  double meanMillis() {
    return usualMillis * (1 - otherShare) + otherMillis * otherShare;
  }

  String describe() {
    return otherShare == 0
        ? describe(usualMillis)
        : "%s or in %d%% of cases %s"
            .formatted(describe(usualMillis), Math.round(100 * otherShare), describe(otherMillis));
  }

  private static String describe(double millis) {
    return String.format(Locale.ROOT, millis < 10 ? "%.1f ms" : "%,.0f ms", millis);
  }
}
