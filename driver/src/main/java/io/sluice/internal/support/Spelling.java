package io.sluice.internal.support;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Helps to write error messages about names: suggests the name that was meant, and safely quotes
 * what was written.
 */
public final class Spelling {
  private static final int MAX_EDITS = 3;
  private static final int QUOTED_LENGTH = 80;

  private Spelling() {}

  /** Returns the known name that is fewest edits from {@code word}, if one is close. */
  public static @Nullable String nearest(String word, Collection<String> known) {
    String written = fold(word);
    int allowed = Math.min(MAX_EDITS, Math.max(1, written.length() / 3));
    String nearest = null;
    for (String name : known) {
      int edits = edits(written, fold(name), allowed);
      if (edits == 0) {
        return name;
      }
      if (edits <= allowed) {
        nearest = name;
        allowed = edits - 1;
      }
    }
    return nearest;
  }

  /** Returns a sentence that offers the nearest known name, or else {@code otherwise}. */
  public static String didYouMean(String word, Collection<String> known, String otherwise) {
    String nearest = nearest(word, known);
    return nearest == null ? otherwise : "Did you mean " + quote(nearest) + "?";
  }

  /** Returns a user's text in quotes, short and on one line, with what is invisible spelt out. */
  public static String quote(String text) {
    boolean cut = text.length() > QUOTED_LENGTH;
    return '"' + visible(cut ? text.substring(0, QUOTED_LENGTH) : text) + (cut ? "...\"" : "\"");
  }

  /** Writes out each character that can't be seen, or that a terminal would obey. */
  public static String visible(String text) {
    var visible = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean hidden =
          Character.isISOControl(c)
              || Character.getType(c) == Character.FORMAT
              || (c != ' ' && Character.isSpaceChar(c));
      if (hidden) {
        visible.append(String.format("\\u%04x", (int) c));
      } else {
        visible.append(c);
      }
    }
    return visible.toString();
  }

  /**
   * Returns the form in which names are compared without case. It goes through upper case as
   * databases do, so that "ß" equals "SS".
   */
  public static String fold(String name) {
    return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  /**
   * Returns the edit distance, counting insertions, deletions, changes and swaps. If the distance
   * exceeds {@code max}, it returns some larger number.
   */
  private static int edits(String a, String b, int max) {
    int tooMany = max + 1;
    if (Math.abs(a.length() - b.length()) > max) {
      return tooMany;
    }
    int[][] rows = new int[3][b.length() + 2];
    for (int[] row : rows) {
      Arrays.fill(row, tooMany);
    }
    for (int j = 0; j <= Math.min(max, b.length()); j++) {
      rows[0][j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int[] row = rows[i % 3];
      int[] above = rows[(i - 1) % 3];
      int first = Math.max(1, i - max);
      row[first - 1] = first == 1 ? i : tooMany;
      for (int j = first; j <= Math.min(b.length(), i + max); j++) {
        int change = above[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        row[j] = Math.min(change, Math.min(above[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          row[j] = Math.min(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
      }
    }
    return rows[a.length() % 3][b.length()];
  }
}
