package io.sluice.internal.sql;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Token;
import io.sluice.internal.sql.lex.TokenCursor;
import org.jspecify.annotations.Nullable;

/**
 * Hashes the structure of a text, so that executions of one statement with different values have
 * the same hash. A list item, row or statement with the same structure as the one before it is left
 * out too.
 */
final class Fingerprint {
  private static final long EMPTY = 0xCBF29CE484222325L;
  private static final long PRIME = 0x100000001B3L;

  /** Parentheses nested deeper than this are passed over, which bounds the memory. */
  private static final int MAX_DEPTH = 32;

  /** The items of one pair of parentheses, or the statements of the text. */
  private static final class Level {
    private final @Nullable Level outer;
    private long items = EMPTY;
    private long item = EMPTY;
    private long lastItem = EMPTY;
    private long lastRow = EMPTY;

    Level(@Nullable Level outer) {
      this.outer = outer;
    }

    long endItem() {
      if (item != EMPTY && item != lastItem) {
        items = mix(items, item);
        lastItem = item;
      }
      item = EMPTY;
      lastRow = EMPTY;
      return items;
    }

    Level close() {
      if (outer == null) {
        return this;
      }
      long row = endItem();
      if (row != EMPTY && row != outer.lastRow) {
        outer.item = mix(outer.item, row);
        outer.lastRow = row;
      }
      return outer;
    }
  }

  private Fingerprint() {}

  static long of(String sql, Dialect dialect) {
    Level level = new Level(null);
    int depth = 0;
    for (TokenCursor in = new TokenCursor(sql, 0, dialect); ; in.take()) {
      switch (in.token()) {
        case SEMICOLON, END_OF_TEXT -> {
          for (; depth > 0; depth--) {
            level = level.close();
          }
          long hash = level.endItem();
          if (in.token() == Token.END_OF_TEXT) {
            return hash;
          }
        }
        case OPEN -> level = ++depth <= MAX_DEPTH ? new Level(level) : level;
        case CLOSE -> level = depth > 0 && depth-- <= MAX_DEPTH ? level.close() : level;
        case COMMA -> {
          if (depth > 0) {
            level.endItem();
          }
        }
        case STRING, NUMBER, PARAMETER, NULL, TRUE, FALSE, UNREADABLE -> {}
        default -> {
          if (!(in.token() == Token.SYMBOL && in.is("-") && in.peek() == Token.NUMBER)) {
            level.item = withToken(level.item, in);
            level.lastRow = EMPTY;
          }
        }
      }
    }
  }

  private static long withToken(long hash, TokenCursor in) {
    for (int at = in.start(); at < in.end(); at++) {
      hash = (hash ^ Character.toLowerCase(in.sql().charAt(at))) * PRIME;
    }
    return mix(hash, ' ');
  }

  private static long mix(long hash, long value) {
    long mixed = (Long.rotateLeft(hash, 23) + value) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
