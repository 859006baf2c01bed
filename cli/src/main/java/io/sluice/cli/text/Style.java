package io.sluice.cli.text;

import io.sluice.internal.support.Spelling;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/**
 * The styles of terminal text. All output passes through here, where control characters are made
 * visible, so that a user's SQL or name cannot send escapes to the terminal.
 */
public enum Style {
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

  /** Joins the parts into one line. Parts that have no style become plain text. */
  public static AttributedString join(Object... parts) {
    var line = new AttributedStringBuilder();
    for (Object part : parts) {
      line.append(part instanceof AttributedString styled ? styled : PLAIN.of(part));
    }
    return line.toAttributedString();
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
