package io.sluice.internal.policy.read;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses and formats durations as a policy writes them: {@code 250ms}, {@code 1.5h}, or {@code -1}
 * to never wait.
 */
public final class Durations {
  /** The queue timeout of a statement that is refused rather than made to wait. */
  public static final Duration NEVER_WAIT = Duration.ofMillis(-1);

  private record Unit(String symbol, long millis) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit("d", 86_400_000),
          new Unit("h", 3_600_000),
          new Unit("m", 60_000),
          new Unit("s", 1_000),
          new Unit("ms", 1));

  private Durations() {}

  /** Writes a duration in the largest unit that holds it exactly. */
  public static String format(Duration duration) {
    if (duration.isNegative()) {
      return "-1";
    }
    long millis = duration.toMillis();
    for (Unit unit : UNITS) {
      if (millis >= unit.millis() && millis % unit.millis() == 0) {
        return millis / unit.millis() + unit.symbol();
      }
    }
    return "0ms";
  }

  /** Returns null unless the text is a number and a unit, within the limits. */
  public static @Nullable Duration parse(String text) {
    int end = text.length();
    while (end > 0 && Character.isLetter(text.charAt(end - 1))) {
      end--;
    }
    BigDecimal amount = JsonValues.decimal(text.substring(0, end).strip());
    for (Unit unit : UNITS) {
      if (amount != null && unit.symbol().equalsIgnoreCase(text.substring(end))) {
        double millis = amount.doubleValue() * (double) unit.millis();
        boolean inRange = millis >= 1 && millis <= (double) PolicyLimits.DURATION.toMillis();
        return inRange ? Duration.ofMillis(Math.round(millis)) : null;
      }
    }
    return null;
  }
}
