package io.sluice.internal.sql.lex;

/**
 * Finds the end of a comment, string or quoted name in each dialect. The methods return the offset
 * just after the end.
 */
public final class Quoting {
  /** There is no end, or databases of this dialect disagree on where it is. */
  public static final int UNKNOWN = -1;

  private Quoting() {}

  /** The character at an offset, or NUL past the end. */
  public static char peek(String sql, int at) {
    return at < sql.length() ? sql.charAt(at) : '\0';
  }

  /** The end of the comment that starts here, or {@code at} itself if none does. */
  public static int comment(String sql, int at, Dialect dialect) {
    char first = sql.charAt(at);
    char second = peek(sql, at + 1);
    if (first == '/' && second == '*') {
      return isExecutableComment(sql, at, dialect) ? at : blockComment(sql, at, dialect);
    }
    boolean toEndOfLine =
        switch (first) {
          case '-' -> second == '-' && (dialect != Dialect.MYSQL || peek(sql, at + 2) <= ' ');
          case '/' -> second == '/' && dialect == Dialect.H2;
          case '#' -> dialect == Dialect.MYSQL;
          default -> false;
        };
    return toEndOfLine ? line(sql, at, dialect) : at;
  }

  static boolean isExecutableComment(String sql, int at, Dialect dialect) {
    return dialect == Dialect.MYSQL && (sql.startsWith("/*!", at) || sql.startsWith("/*M!", at));
  }

  private static int line(String sql, int at, Dialect dialect) {
    char alsoEnds = dialect.endsLinesAtCarriageReturn() ? '\r' : '\n';
    while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != alsoEnds) {
      at++;
    }
    return at;
  }

  private static int blockComment(String sql, int start, Dialect dialect) {
    int depth = 1;
    int from = start + 2;
    for (int star = sql.indexOf('*', from); star >= 0; star = sql.indexOf('*', from)) {
      boolean opens = star > from && sql.charAt(star - 1) == '/';
      from = star + 1;
      if (opens && dialect == Dialect.GENERIC) {
        return UNKNOWN;
      } else if (opens && dialect.nestsComments()) {
        depth++;
      } else if (peek(sql, from) == '/') {
        from++;
        if (--depth == 0) {
          return from;
        }
      }
    }
    return UNKNOWN;
  }

  /** Finds the end of a quote in which the closing character is escaped by doubling it. */
  static int doubled(String sql, int open, char close) {
    int at = sql.indexOf(close, open + 1);
    while (at >= 0 && peek(sql, at + 1) == close) {
      at = sql.indexOf(close, at + 2);
    }
    return at < 0 ? UNKNOWN : at + 1;
  }

  /** Like {@link #doubled}, where a backslash escapes too. */
  public static int escaped(String sql, int open, char close) {
    for (int at = sql.indexOf(close, open + 1); at >= 0; at = sql.indexOf(close, at + 1)) {
      if (!isEscaped(sql, at)) {
        if (peek(sql, at + 1) != close) {
          return at + 1;
        }
        at++;
      }
    }
    return UNKNOWN;
  }

  public static boolean isEscaped(String sql, int at) {
    int first = at;
    while (first > 0 && sql.charAt(first - 1) == '\\') {
      first--;
    }
    return (at - first) % 2 == 1;
  }

  /** Finds the end of a string or name in single or double quotes with no prefix. */
  static int ordinary(String sql, int open, Dialect dialect) {
    char quote = sql.charAt(open);
    return dialect == Dialect.MYSQL ? escaped(sql, open, quote) : doubled(sql, open, quote);
  }

  /**
   * Finds the end of PostgreSQL's {@code E'..'}, including any strings that continue it on new
   * lines.
   */
  static int extended(String sql, int open) {
    while (true) {
      int end = escaped(sql, open, '\'');
      if (end == UNKNOWN) {
        return end;
      }
      boolean newLine = false;
      for (open = end; open < sql.length(); ) {
        char c = sql.charAt(open);
        if (c <= ' ') {
          newLine |= c == '\n' || c == '\r';
          open++;
        } else if (sql.startsWith("--", open)) {
          open = line(sql, open, Dialect.POSTGRESQL);
        } else {
          break;
        }
      }
      if (!newLine || peek(sql, open) != '\'') {
        return end;
      }
    }
  }

  /** Finds the end of Oracle's {@code q'[..]'}. */
  static int alternative(String sql, int open) {
    char delimiter = peek(sql, open + 1);
    int pair = "[({<".indexOf(delimiter);
    char close = pair < 0 ? delimiter : "])}>".charAt(pair);
    for (int at = sql.indexOf('\'', open + 3); at >= 0; at = sql.indexOf('\'', at + 1)) {
      if (sql.charAt(at - 1) == close) {
        return at + 1;
      }
    }
    return UNKNOWN;
  }

  /** Finds the end of {@code $tag$..$tag$}. Returns {@code open} if no tag starts here. */
  static int dollars(String sql, int open, Dialect dialect) {
    int last = open + 1;
    if (dialect != Dialect.H2) {
      while (peek(sql, last) != '$' && Lexer.isWordPart(peek(sql, last))) {
        last++;
      }
    }
    if (peek(sql, last) != '$') {
      return open;
    }
    int length = last + 1 - open;
    for (int at = sql.indexOf('$', last + 1); at >= 0; at = sql.indexOf('$', at + 1)) {
      if (sql.regionMatches(at, sql, open, length)) {
        return at + length;
      }
    }
    return UNKNOWN;
  }
}
