package io.sluice.internal.sql;

import static io.sluice.internal.sql.StatementFlags.QUEUED;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Token;
import io.sluice.internal.sql.lex.TokenCursor;

/**
 * Recognises the statements that only control or probe the session, and so are never queued. Each
 * form is matched to its end, so that no other work can hide behind it. If the match fails, the
 * returned flags have {@link StatementFlags#QUEUED} set, along with any effect that was seen on the
 * way.
 */
final class FreeStatements {
  private static final int PROBE = StatementFlags.bit(StatementType.SELECT);
  private static final int BEGINS = StatementFlags.of(TransactionEffect.BEGIN);
  private static final int ENDS = StatementFlags.of(TransactionEffect.END);

  private FreeStatements() {}

  /** Rules out most statements by their first two tokens, before a cursor is allocated. */
  static boolean mayMatch(Token first, Token second) {
    return switch (first) {
      case INSERT, UPDATE, DELETE, MERGE, WITH, CALL, SYMBOL, OPEN -> false;
      case SELECT ->
          second.isLiteral()
              || second == Token.PG_CATALOG
              || second.role() == Token.Role.SESSION_LOCK;
      default -> true;
    };
  }

  /** Reads one statement, and leaves the cursor after it if it is free. */
  static int match(TokenCursor in) {
    int flags = form(in);
    Token next = in.token();
    boolean whole =
        next.endsStatement()
            || (in.dialect() == Dialect.SQL_SERVER && next.role() == Token.Role.VERB);
    return whole ? flags : flags | QUEUED;
  }

  /** Returns whether the statement at the cursor is free. If so, the cursor is left after it. */
  static boolean skip(TokenCursor in) {
    return (match(in) & QUEUED) == 0;
  }

  private static int form(TokenCursor in) {
    Dialect dialect = in.dialect();
    if (dialect == Dialect.MYSQL && in.is("flush")) {
      return LockStatements.flush(in);
    }
    return switch (in.take()) {
      case SELECT, VALUES -> in.token().isWord() ? LockStatements.function(in) | PROBE : probe(in);
      case DO -> LockStatements.function(in);
      case EXEC, EXECUTE -> LockStatements.procedure(in);
      case LOCK -> LockStatements.tables(in, StatementFlags.TAKES_LOCK);
      case UNLOCK -> LockStatements.tables(in, StatementFlags.DROPS_LOCK);
      case DISCARD -> in.take(Token.ALL) ? StatementFlags.DROPS_ALL_LOCKS : skipPlainTokens(in);
      case BEGIN -> beginsTransaction(in) ? BEGINS | skipPlainTokens(in) : QUEUED;
      case START -> in.take(Token.TRANSACTION) ? BEGINS | skipPlainTokens(in) : QUEUED;
      case COMMIT, ABORT -> transactionEnd(in);
      case ROLLBACK ->
          dialect == Dialect.SQL_SERVER && namesSavepoint(in)
              ? skipPlainTokens(in)
              : transactionEnd(in);
      case END ->
          dialect == Dialect.POSTGRESQL || dialect == Dialect.SQLITE ? transactionEnd(in) : QUEUED;
      case PREPARE -> in.take(Token.TRANSACTION) && in.take(Token.STRING) ? ENDS : QUEUED;
      case XA -> xa(in);
      case SAVEPOINT, SAVE, RELEASE, USE -> skipPlainTokens(in);
      case RESET -> dialect == Dialect.MYSQL ? QUEUED : skipPlainTokens(in);
      case SHOW -> show(in);
      case SET -> set(in);
      case ALTER -> in.take(Token.SESSION) && in.take(Token.SET) ? skipPlainTokens(in) : QUEUED;
      default -> QUEUED;
    };
  }

  /** Matches a query of one literal, from no table or from a dummy table such as DUAL. */
  private static int probe(TokenCursor in) {
    boolean inParentheses = in.take(Token.OPEN);
    if (!in.take().isLiteral() || (inParentheses && !in.take(Token.CLOSE))) {
      return QUEUED;
    }
    skipAlias(in);
    if (!in.take(Token.FROM)) {
      return PROBE;
    }
    if (in.take("sys") || in.take("sysibm") || in.take("information_schema")) {
      in.take(Token.DOT);
    }
    boolean oneRow =
        in.take(Token.DUAL)
            || in.take("sysdummy1")
            || in.take("system_users")
            || in.take("rdb$database");
    return oneRow ? PROBE : QUEUED;
  }

  static void skipAlias(TokenCursor in) {
    if (in.take(Token.AS) || in.token() == Token.NAME || in.token() == Token.QUOTED_NAME) {
      if (in.token().isWord() || in.token() == Token.QUOTED_NAME) {
        in.take();
      }
    }
  }

  /** Whether the BEGIN before the cursor opens a transaction rather than a block. */
  private static boolean beginsTransaction(TokenCursor in) {
    Token next = in.token();
    return switch (in.dialect()) {
      case ORACLE -> false;
      case SQL_SERVER -> namesTransaction(next);
      default ->
          switch (next) {
            case WORK, ISOLATION, READ, DEFERRABLE, DEFERRED, IMMEDIATE, EXCLUSIVE -> true;
            case NOT -> in.peek() == Token.DEFERRABLE;
            default -> next.endsStatement() || namesTransaction(next);
          };
    };
  }

  static boolean namesTransaction(Token token) {
    return token == Token.TRAN || token == Token.TRANSACTION || token == Token.DISTRIBUTED;
  }

  /**
   * Whether a SQL Server ROLLBACK has a name after it. The name of a savepoint looks like that of a
   * transaction, so the transaction is assumed to stay open.
   */
  private static boolean namesSavepoint(TokenCursor in) {
    return namesTransaction(in.token())
        && (in.peek() == Token.NAME || in.peek() == Token.QUOTED_NAME);
  }

  private static int transactionEnd(TokenCursor in) {
    if (in.token() == Token.WORK || namesTransaction(in.token())) {
      in.take();
    }
    if (in.token() == Token.TO || in.token() == Token.PREPARED) {
      return skipPlainTokens(in);
    }
    boolean chains = in.take(Token.AND) && in.take(Token.CHAIN);
    return (chains ? StatementFlags.of(TransactionEffect.CHAIN) : ENDS) | skipPlainTokens(in);
  }

  private static int xa(TokenCursor in) {
    return switch (in.take()) {
      case START, BEGIN -> BEGINS | skipPlainTokens(in);
      case COMMIT, ROLLBACK -> ENDS | skipPlainTokens(in);
      case END, PREPARE -> skipPlainTokens(in);
      default -> QUEUED;
    };
  }

  private static int show(TokenCursor in) {
    in.take(Token.CREATE);
    return skipPlainTokens(in);
  }

  private static int set(TokenCursor in) {
    int effect = 0;
    boolean beyondSession = in.token() == Token.PASSWORD;
    while (isPlainToken(in.token())) {
      boolean userVariable =
          in.sql().startsWith("@", in.start() - 1) && !in.sql().startsWith("@@", in.start() - 2);
      Token name = in.take();
      beyondSession |= name == Token.GLOBAL || name == Token.PERSIST || name == Token.FOR;
      if ((name == Token.AUTOCOMMIT || name == Token.IMPLICIT_TRANSACTIONS)
          && !userVariable
          && !beyondSession
          && isPlainToken(in.token())
          && in.token() != Token.COMMA) {
        effect =
            StatementFlags.of(
                isOn(in) == (name == Token.AUTOCOMMIT)
                    ? TransactionEffect.AUTO_COMMIT_ON
                    : TransactionEffect.AUTO_COMMIT_OFF);
      }
    }
    return beyondSession ? effect | QUEUED : effect;
  }

  private static boolean isOn(TokenCursor in) {
    while (in.token() == Token.SYMBOL || in.token() == Token.TO) {
      in.take();
    }
    return in.is("1") || in.is("on") || in.is("true") || in.is("'on'") || in.is("default");
  }

  /** Skips plain tokens, and returns no flags. */
  static int skipPlainTokens(TokenCursor in) {
    while (isPlainToken(in.token())) {
      in.take();
    }
    return 0;
  }

  /** Whether a token can't start a function call, a subquery or another statement. */
  static boolean isPlainToken(Token token) {
    return switch (token) {
      case END_OF_TEXT, SEMICOLON, UNREADABLE, EXECUTABLE_COMMENT, OPEN, CLOSE -> false;
      default -> token.role() != Token.Role.VERB;
    };
  }
}
