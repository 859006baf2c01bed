package io.sluice.internal.sql.lex;

/** A position among a text's tokens, for the readers that can afford an object. */
public final class TokenCursor {
  private final String sql;
  private final Dialect dialect;
  private long lexeme;
  private int previousEnd;

  public TokenCursor(String sql, int from, Dialect dialect) {
    this.sql = sql;
    this.dialect = dialect;
    this.lexeme = Lexer.next(sql, from, dialect);
    this.previousEnd = from;
  }

  public String sql() {
    return sql;
  }

  public Dialect dialect() {
    return dialect;
  }

  public Token token() {
    return Lexer.token(lexeme);
  }

  public int start() {
    return Lexer.start(lexeme);
  }

  public int end() {
    return Lexer.end(lexeme);
  }

  /** The end of the token before this one. */
  public int previousEnd() {
    return previousEnd;
  }

  public Token peek() {
    return Lexer.token(Lexer.next(sql, end(), dialect));
  }

  /** Moves on, and returns the token that it leaves. */
  public Token take() {
    Token token = token();
    previousEnd = end();
    lexeme = Lexer.next(sql, previousEnd, dialect);
    return token;
  }

  public boolean take(Token expected) {
    boolean found = token() == expected;
    if (found) {
      take();
    }
    return found;
  }

  public boolean take(String spelling) {
    boolean found = is(spelling);
    if (found) {
      take();
    }
    return found;
  }

  /** Whether this token is spelt so, in any case. */
  public boolean is(String spelling) {
    return KeywordTable.spells(spelling, sql, start(), end());
  }
}
