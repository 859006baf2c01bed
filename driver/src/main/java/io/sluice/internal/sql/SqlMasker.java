package io.sluice.internal.sql;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Lexer;
import io.sluice.internal.sql.lex.Quoting;
import io.sluice.internal.sql.lex.Token;
import io.sluice.internal.sql.lex.TokenCursor;
import java.util.List;

/**
 * Rewrites a text for logs and views: on one line, and with no literal, comment or password in it.
 */
final class SqlMasker {
  private static final String CUT = "...";
  private static final String ESCAPE = "escape";
  private static final List<String> SECRET_ENDINGS = List.of("password", "passwd", "pwd", "secret");

  private final TokenCursor in;
  private Token previous = Token.SEMICOLON;

  /** The statement is about tables, so a bare word after "password" is a column or a type. */
  private boolean aboutTables;

  private boolean afterIdentified;
  private boolean secretIsNext;

  private SqlMasker(String sql, Dialect dialect) {
    in = new TokenCursor(sql, 0, dialect);
  }

  /**
   * Masks a text.
   *
   * @param unreadable whether some quote never closes. Any earlier quote may be the one at fault,
   *     and then later strings would be read as SQL. So nothing after the first quote is shown
   */
  static String mask(String sql, Dialect dialect, boolean unreadable, int maxLength) {
    return cut(new SqlMasker(sql, dialect).write(unreadable, maxLength), maxLength);
  }

  private StringBuilder write(boolean unreadable, int maxLength) {
    StringBuilder out = new StringBuilder();
    for (; in.token() != Token.END_OF_TEXT && out.length() <= maxLength; previous = in.take()) {
      Token token = in.token();
      if (in.start() > in.previousEnd() && !out.isEmpty()) {
        out.append(' ');
      }
      boolean quoted = token == Token.STRING || token == Token.QUOTED_NAME;
      if (token == Token.UNREADABLE || (quoted && (unreadable || mayEndElsewhere()))) {
        return out.append('?');
      } else if (secretIsNext && isSecret()) {
        out.append('?');
        skipRestOfSecret();
        secretIsNext = false;
      } else if (token.isLiteral() || (quoted && mayBeString())) {
        out.append('?');
        secretIsNext = false;
      } else {
        out.append(in.sql(), in.start(), Math.min(in.end(), in.start() + maxLength + 1));
        updateContext(token);
      }
    }
    return out;
  }

  private void updateContext(Token token) {
    switch (token) {
      case SEMICOLON -> {
        aboutTables = false;
        afterIdentified = false;
      }
      case SELECT, INSERT, UPDATE, DELETE, MERGE, TABLE -> aboutTables = true;
      case IDENTIFIED -> afterIdentified = true;
      default -> {}
    }
    secretIsNext =
        switch (token) {
          case BY, REPLACE, AS -> afterIdentified;
          case SYMBOL, OPEN, VALUES -> secretIsNext;
          default -> token.isWord() && namesSecret();
        };
  }

  private boolean namesSecret() {
    if (in.dialect() == Dialect.SQLITE && (in.is("key") || in.is("rekey") || in.is("hexkey"))) {
      return true;
    }
    for (String ending : SECRET_ENDINGS) {
      if (in.sql().regionMatches(true, in.end() - ending.length(), ending, 0, ending.length())) {
        return true;
      }
    }
    return false;
  }

  private boolean isSecret() {
    Token token = in.token();
    if (token == Token.QUOTED_NAME) {
      return true;
    } else if (afterIdentified) {
      return token == Token.NUMBER || (token.isWord() && in.peek() != Token.STRING);
    }
    return !aboutTables && (token == Token.NUMBER || (token.isWord() && token != Token.FOR));
  }

  /** An unquoted password such as {@code 1ab#c} is several tokens. */
  private void skipRestOfSecret() {
    while (in.end() < in.sql().length()
        && !Lexer.isBlank(in.sql().charAt(in.end()))
        && ";,)".indexOf(in.sql().charAt(in.end())) < 0) {
      in.take();
    }
  }

  /**
   * Whether the server may end this quote elsewhere than the lexer did. Some servers of these
   * dialects take a backslash for an escape in any string.
   */
  private boolean mayEndElsewhere() {
    char quote = in.sql().charAt(in.start());
    if (in.dialect() != Dialect.GENERIC && (in.dialect() != Dialect.POSTGRESQL || quote != '\'')) {
      return false;
    }
    for (int at = in.start() + 1; at < in.end(); at++) {
      if (in.sql().charAt(at) == quote && Quoting.isEscaped(in.sql(), at)) {
        // In the common clause ESCAPE '\', the backslash doesn't escape the quote.
        return !in.sql()
            .regionMatches(true, in.previousEnd() - ESCAPE.length(), ESCAPE, 0, ESCAPE.length());
      }
    }
    return false;
  }

  /** SQLite takes double quotes for a string where they name nothing, as do BigQuery and Hive. */
  private boolean mayBeString() {
    if ((in.dialect() != Dialect.SQLITE && in.dialect() != Dialect.GENERIC)
        || in.sql().charAt(in.start()) != '"') {
      return false;
    }
    return switch (previous) {
      case DOT, FROM, JOIN, INTO, UPDATE, TABLE -> false;
      default -> in.peek() != Token.DOT;
    };
  }

  private static String cut(StringBuilder out, int maxLength) {
    if (out.length() > maxLength) {
      int keep = Math.max(0, maxLength - CUT.length());
      out.setLength(keep > 0 && Character.isHighSurrogate(out.charAt(keep - 1)) ? keep - 1 : keep);
      out.append(CUT, 0, Math.min(CUT.length(), maxLength));
    }
    return out.toString();
  }
}
