package io.sluice.cli.text;

import io.sluice.internal.support.Spelling;
import java.util.Locale;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Styles text. All that reaches a terminal comes through here, and loses its escapes. */
public enum Ink {
  PLAIN,
  BOLD,
  FAINT,
  GOOD,
  WARNING,
  BAD;

  /** Returns the text in this style, with control characters written out. */
  public AttributedString of(Object text) {
    return new AttributedString(Spelling.visible(text.toString()), style());
  }

  /** Joins styled parts, and others as plain text. */
  public static AttributedString join(Object... parts) {
    var line = new AttributedStringBuilder();
    for (Object part : parts) {
      line.append(part instanceof AttributedString styled ? styled : PLAIN.of(part));
    }
    return line.toAttributedString();
  }

  /** Writes a count with its thousands set off. */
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

  private AttributedStyle style() {
    AttributedStyle plain = AttributedStyle.DEFAULT;
    return switch (this) {
      case PLAIN -> plain;
      case BOLD -> plain.bold();
      case FAINT -> plain.faint();
      case GOOD -> plain.foreground(AttributedStyle.GREEN);
      case WARNING -> plain.foreground(AttributedStyle.YELLOW);
      case BAD -> plain.foreground(AttributedStyle.RED);
    };
  }
}
