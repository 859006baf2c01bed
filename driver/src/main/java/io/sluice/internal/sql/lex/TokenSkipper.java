package io.sluice.internal.sql.lex;

/**
 * Skips the names, numbers and punctuation that make up most of a statement, faster than the {@link
 * Lexer} can read them. It may stop early, since the lexer takes over from there. It never skips a
 * quote, a comment, a semicolon or a keyword that {@linkplain Token#affectsScan affects the scan}.
 */
public final class TokenSkipper {
  private static final byte STOP = 0;
  private static final byte BLANK = 1;
  private static final byte PUNCTUATION = 2;
  private static final byte DIGIT = 3;
  private static final byte LETTER = 4;
  private static final byte[] KINDS = new byte[256];

  /**
   * A filter for the keywords that affect the scan. The index is a hash of a word's first, middle
   * and last letter, and each bit stands for a length that such a keyword has.
   */
  private static final int[] LENGTHS = new int[32 * 32];

  static {
    for (char c = 0; c < 128; c++) {
      if (c <= ' ') {
        KINDS[c] = BLANK;
      } else if (Character.isDigit(c)) {
        KINDS[c] = DIGIT;
      } else if (Character.isLetter(c) || c == '_') {
        KINDS[c] = LETTER;
      } else if ("(),.?=<>*+:".indexOf(c) >= 0) {
        KINDS[c] = PUNCTUATION;
      }
    }
    for (Token token : Token.values()) {
      if (token.affectsScan()) {
        String word = token.name();
        LENGTHS[index(word, 0, word.length())] |= 1 << word.length();
      }
    }
  }

  private TokenSkipper() {}

  /** Returns the last lexeme of the skippable run that starts at this one, or else this one. */
  public static long skip(String sql, long lexeme, Dialect dialect) {
    int last = Lexer.start(lexeme);
    int lastEnd = last;
    int at = last;
    while (at < sql.length()) {
      char first = sql.charAt(at);
      int kind = kind(first);
      int start = at++;
      if (kind == BLANK) {
        continue;
      } else if (kind >= DIGIT) {
        int kinds = kind;
        char next = ' ';
        for (; at < sql.length(); at++) {
          next = sql.charAt(at);
          if (kind(next) < DIGIT) {
            break;
          }
          kinds |= kind(next);
        }
        boolean passable =
            kind == DIGIT
                ? kinds == DIGIT && next != '.'
                : (LENGTHS[index(sql, start, at)] >>> (at - start) & 1) == 0;
        // What adjoins a word may be part of it, or make it the prefix of a string.
        if (!passable || (kind(next) == STOP && next != ';')) {
          break;
        }
      } else if (kind == STOP || (first == '.' && kind(Quoting.peek(sql, at)) == DIGIT)) {
        break;
      }
      last = start;
      lastEnd = at;
    }
    if (last == Lexer.start(lexeme)) {
      return lexeme;
    }
    return kind(sql.charAt(last)) == DIGIT
        ? Lexer.lexeme(Token.NUMBER, last, lastEnd)
        : Lexer.next(sql, last, dialect);
  }

  private static int kind(char c) {
    return c < KINDS.length ? KINDS[c] : STOP;
  }

  private static int index(String text, int start, int end) {
    int middleAndLast = 3 * text.charAt((start + end) / 2) + text.charAt(end - 1);
    return (text.charAt(start) & 31) << 5 | (middleAndLast & 31);
  }
}
