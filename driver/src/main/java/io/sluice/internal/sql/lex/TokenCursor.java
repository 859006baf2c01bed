package io.sluice.internal.sql.lex;

/**
 * Steps through the tokens of a text. It is easier to use than the {@link Lexer}, at the cost of
 * one allocation.
 */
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

  /** Advances by one token, and returns the token that was current. */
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

  /** Whether the current token has this spelling, in any letter case. */
  public boolean is(String spelling) {
    return KeywordTable.spells(spelling, sql, start(), end());
  }
}
