package io.sluice.cli.text;

import java.util.Locale;

/** Formats counts and times, the same in every locale. */
public final class Numbers {
  private Numbers() {}

  /** Writes a count with commas between the thousands. */
  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Writes a measured time to about three digits. */
  public static String millis(double millis) {
    if (millis < 1000) {
      return String.format(Locale.ROOT, millis > 0 && millis < 10 ? "%.1f ms" : "%.0f ms", millis);
    }
    long seconds = Math.round(millis / 1000);
    if (seconds < 60) {
      return String.format(Locale.ROOT, "%.1f s", millis / 1000);
    }
    return seconds < 3600
        ? seconds / 60 + " m " + seconds % 60 + " s"
        : seconds / 3600 + " h " + seconds / 60 % 60 + " m";
  }
}
