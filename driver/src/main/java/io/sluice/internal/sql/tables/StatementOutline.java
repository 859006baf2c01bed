package io.sluice.internal.sql.tables;

import io.sluice.internal.sql.lex.Token;
import io.sluice.internal.sql.lex.TokenCursor;

/**
 * Simplifies one statement into an <em>outline</em> that JSqlParser can't misread: one line, no
 * comments, standard quotes, and a placeholder for each value. Lists of values and repeated rows
 * shrink to one, so that the outline of a bulk insert is short, and the same whatever it inserts.
 */
final class StatementOutline {
  static final int MAX_LENGTH = 32_768;
  static final int MAX_NESTING = 32;

  private final StringBuilder out = new StringBuilder();

  // For each depth: where its open group starts in the output, and where the one before it did.
  private final int[] starts = new int[MAX_NESTING];
  private final int[] earlierStarts = new int[MAX_NESTING];
  private int depth;

  /** The open CASEs and brackets, on which the parser recurses as it does on parentheses. */
  private int otherNesting;

  /** The length of the current run of NOTs and signs, on which the parser also recurses. */
  private int prefixes;

  private int lastQuery = -1;
  private int valuesDepth = -1;
  private boolean tableIsNext;

  private StatementOutline() {}

  /**
   * Reads up to and including a semicolon. Returns an empty string if the statement is unreadable
   * or exceeds a limit.
   */
  static String ofNextStatement(TokenCursor in) {
    StatementOutline outline = new StatementOutline();
    boolean fits = true;
    for (; !in.token().endsStatement(); in.take()) {
      fits = fits && outline.add(in);
    }
    in.take(Token.SEMICOLON);
    return fits ? outline.out.toString() : "";
  }

  private boolean add(TokenCursor in) {
    Token token = in.token();
    if (token == Token.UNREADABLE
        || depth + otherNesting + prefixes >= MAX_NESTING
        || out.length() > MAX_LENGTH
        || (!token.isLiteral() && in.end() - in.start() > MAX_LENGTH)) {
      return false;
    }
    prefixes = token == Token.NOT || token == Token.SYMBOL ? prefixes + 1 : 0;
    boolean mark = token == Token.OPEN || token == Token.CLOSE || token == Token.COMMA;
    if (in.start() > in.previousEnd()
        && !mark
        && !out.isEmpty()
        && !endsWith("(")
        && !endsWith(",")) {
      out.append(' ');
    }
    switch (token) {
      case STRING -> value(stringPlaceholder(), in);
      case NUMBER -> value("1", in);
      case PARAMETER -> value("?", in);
      case QUOTED_NAME ->
          out.append('"')
              .append(in.sql().substring(in.start() + 1, in.end() - 1).replace("\"", ""))
              .append('"');
      case OPEN -> {
        earlierStarts[depth] = endsWith("),") ? starts[depth] : -1;
        starts[depth++] = out.length();
        out.append('(');
      }
      case CLOSE -> close();
      default -> verbatim(in);
    }
    return true;
  }

  /** Leaves out a value's sign, and PostgreSQL's ONLY, which the parser refuses in a write. */
  private void verbatim(TokenCursor in) {
    Token token = in.token();
    if ((in.is("-") && (endsWith("(") || endsWith(","))) || (tableIsNext && in.is("only"))) {
      return;
    }
    tableIsNext = token == Token.FROM || token == Token.UPDATE;
    if (token == Token.SELECT || token == Token.TABLE) {
      lastQuery = out.length();
    } else if (token == Token.CASE || in.is("[")) {
      otherNesting++;
    } else if (token == Token.END || in.is("]")) {
      otherNesting = Math.max(0, otherNesting - 1);
    }
    if (token == Token.VALUES && valuesDepth < 0) {
      valuesDepth = depth;
    } else if (depth < valuesDepth || (depth == valuesDepth && token != Token.COMMA)) {
      valuesDepth = -1;
    }
    out.append(in.sql(), in.start(), in.end());
  }

  private void value(String placeholder, TokenCursor in) {
    boolean followsValue = endsWith("'0',") || endsWith(",1,") || endsWith("(1,") || endsWith("?,");
    if (depth > 0 && followsValue && (in.peek() == Token.COMMA || in.peek() == Token.CLOSE)) {
      out.setLength(out.length() - 1);
    } else {
      out.append(placeholder);
    }
  }

  private void close() {
    out.append(')');
    if (depth > 0) {
      int start = starts[--depth];
      int earlier = earlierStarts[depth];
      if (earlier >= 0 && isRepeatedRow(earlier, start)) {
        out.setLength(start - 1);
        starts[depth] = earlier;
      }
    }
  }

  /** A row of VALUES that holds no query names no table, whatever else it holds. */
  private boolean isRepeatedRow(int earlier, int start) {
    return (depth == valuesDepth && lastQuery < start)
        || out.substring(earlier, start - 1).equals(out.substring(start));
  }

  /**
   * Returns the placeholder for a string. In a JDBC escape the parser requires a valid date or
   * time.
   */
  private String stringPlaceholder() {
    if (endsWith("{d ")) {
      return "'2000-01-01'";
    } else if (endsWith("{t ")) {
      return "'00:00:00'";
    }
    return endsWith("{ts ") ? "'2000-01-01 00:00:00'" : "'0'";
  }

  private boolean endsWith(String suffix) {
    int from = out.length() - suffix.length();
    return from >= 0 && out.indexOf(suffix, from) == from;
  }
}
