package io.sluice.internal.sql;

/** A position among a text's tokens, for the readers that can afford an object. */
final class Cursor {
  final String sql;
  final Dialect dialect;
  private long lexeme;
  private int passed;

  Cursor(String sql, int from, Dialect dialect) {
    this.sql = sql;
    this.dialect = dialect;
    this.lexeme = Lexer.next(sql, from, dialect);
    this.passed = from;
  }

  Token token() {
    return Lexer.token(lexeme);
  }

  int start() {
    return Lexer.start(lexeme);
  }

  int end() {
    return Lexer.end(lexeme);
  }

  /** The end of the token before this one. */
  int passed() {
    return passed;
  }

  Token peek() {
    return Lexer.token(Lexer.next(sql, end(), dialect));
  }

  /** Moves on, and returns the token that it leaves. */
  Token take() {
    Token token = token();
    passed = end();
    lexeme = Lexer.next(sql, passed, dialect);
    return token;
  }

  boolean take(Token expected) {
    boolean found = token() == expected;
    if (found) {
      take();
    }
    return found;
  }

  boolean take(String spelling) {
    boolean found = is(spelling);
    if (found) {
      take();
    }
    return found;
  }

  /** Whether this token is spelt so, in any case. */
  boolean is(String spelling) {
    return Keywords.spells(spelling, sql, start(), end());
  }
}
