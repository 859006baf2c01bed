package io.sluice.internal.sql;

import static io.sluice.internal.sql.StatementFlags.QUEUED;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Token;
import io.sluice.internal.sql.lex.TokenCursor;

/**
 * Recognises the {@link FreeStatements} that take or drop a session lock. Unless a method says
 * otherwise, the cursor is past the first word of the statement.
 */
final class LockStatements {
  private LockStatements() {}

  /**
   * Matches one lock function, such as {@code pg_advisory_lock(hashtext('job'))}, with no other
   * work beside it.
   */
  static int function(TokenCursor in) {
    if (in.take(Token.PG_CATALOG)) {
      in.take(Token.DOT);
    }
    Token function = in.take();
    if (function.role() != Token.Role.SESSION_LOCK || !in.take(Token.OPEN)) {
      return QUEUED;
    }
    for (int depth = 1; depth > 0; ) {
      boolean cheap = in.is("hashtext") || in.is("hashtextextended") || in.is("cast");
      Token token = in.take();
      if (cheap && in.take(Token.OPEN)) {
        depth++;
      } else if (token == Token.CLOSE) {
        depth--;
      } else if (!FreeStatements.isPlainToken(token)) {
        return QUEUED;
      }
    }
    FreeStatements.skipAlias(in);
    if (in.take(Token.FROM) && !in.take(Token.DUAL)) {
      return QUEUED;
    }
    // In a longer statement the scanner counts the lock function itself.
    return in.token().endsStatement() ? StatementFlags.ofLockFunction(function) : QUEUED;
  }

  /** Matches MySQL's table locks, which unlike those of other databases outlast the transaction. */
  static int tables(TokenCursor in, int effect) {
    boolean matches =
        in.dialect() == Dialect.MYSQL && (in.take(Token.TABLES) || in.take(Token.TABLE));
    return matches ? effect | FreeStatements.skipPlainTokens(in) : QUEUED;
  }

  /**
   * Matches {@code FLUSH TABLES ... WITH READ LOCK} or {@code FOR EXPORT}. The cursor is at FLUSH.
   */
  static int flush(TokenCursor in) {
    boolean locks = false;
    for (; !in.token().endsStatement(); in.take()) {
      locks = in.token() == Token.LOCK || in.is("export");
    }
    return locks ? StatementFlags.TAKES_LOCK : QUEUED;
  }

  /**
   * Matches SQL Server's application locks if the session owns them. By default the transaction
   * does.
   */
  static int procedure(TokenCursor in) {
    if (in.token() == Token.NAME && in.peek() == Token.SYMBOL) {
      in.take(); // The variable for the return code,
      in.take(); // and its equals sign.
    }
    while (in.token() == Token.DOT || (in.token() == Token.NAME && in.peek() == Token.DOT)) {
      in.take();
    }
    int effect =
        switch (in.take()) {
          case SP_GETAPPLOCK -> StatementFlags.TAKES_LOCK;
          case SP_RELEASEAPPLOCK -> StatementFlags.DROPS_LOCK;
          default -> QUEUED;
        };
    boolean sessionOwns = false;
    for (; FreeStatements.isPlainToken(in.token()); in.take()) {
      sessionOwns |= in.is("'session'") || in.is("N'session'");
    }
    return sessionOwns ? effect : QUEUED;
  }
}
