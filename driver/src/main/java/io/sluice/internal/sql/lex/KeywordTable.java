package io.sluice.internal.sql.lex;

/**
 * A hash table of the keywords, which looks a word up without allocating a string. The lexer packs
 * five bits of each character into a long, which identifies a word of up to twelve characters
 * exactly.
 */
final class KeywordTable {
  private static final int EXACT_LENGTH = 12;
  private static final int TABLE_BITS = 10;
  private static final int MASK = (1 << TABLE_BITS) - 1;
  private static final long[] CODES = new long[MASK + 1];
  private static final Token[] TOKENS = new Token[MASK + 1];

  static {
    for (Token token : Token.values()) {
      if (token.role() != Token.Role.NON_KEYWORD) {
        long code = 0;
        for (int i = 0; i < token.name().length(); i++) {
          code = append(code, token.name().charAt(i) & 31);
        }
        int slot = slot(code);
        while (CODES[slot] != 0) {
          slot = (slot + 1) & MASK;
        }
        CODES[slot] = code;
        TOKENS[slot] = token;
      }
    }
  }

  private KeywordTable() {}

  /** Adds a character: the low five bits of a letter or underscore, or 27 for any other. */
  static long append(long code, int bits) {
    return code << 5 | bits;
  }

  static Token find(long code, String sql, int start, int end) {
    for (int slot = slot(code); CODES[slot] != 0; slot = (slot + 1) & MASK) {
      if (CODES[slot] == code
          && TOKENS[slot].name().length() == end - start
          && (end - start <= EXACT_LENGTH || spells(TOKENS[slot].name(), sql, start, end))) {
        return TOKENS[slot];
      }
    }
    return Token.NAME;
  }

  static boolean spells(String word, String sql, int start, int end) {
    return word.length() == end - start && sql.regionMatches(true, start, word, 0, end - start);
  }

  private static int slot(long code) {
    return (int) ((code * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - TABLE_BITS));
  }
}
