package io.sluice.internal.sql;

import static io.sluice.internal.sql.StatementFlags.work;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Lexer;
import io.sluice.internal.sql.lex.Token;

/**
 * Interprets the keywords that can start a statement or a block, such as UPDATE or BEGIN, according
 * to where they stand.
 */
final class StatementVerbs {
  /** Room for {@code OR REPLACE DEFINER = `user`@`host`} and the like. */
  private static final int MAX_MODIFIERS = 12;

  private StatementVerbs() {}

  /** The flags for a statement's first word. WITH and EXPLAIN leave the type to a later one. */
  static int atStart(Token word, Dialect dialect) {
    return switch (word) {
      case SELECT, VALUES, TABLE, FROM -> StatementFlags.READ;
      case WITH, EXPLAIN, DESCRIBE, DESC -> StatementFlags.QUEUED;
      case INSERT, REPLACE, UPSERT -> work(StatementType.INSERT);
      case UPDATE -> work(StatementType.UPDATE);
      case DELETE -> work(StatementType.DELETE);
      case MERGE -> work(StatementType.MERGE);
      case CREATE, ALTER, DROP, TRUNCATE, GRANT, REVOKE, DENY, RENAME, COMMENT ->
          work(StatementType.DDL);
      case CALL, EXEC, EXECUTE, DO -> work(StatementType.CALL);
      default -> opensBlock(word, dialect) ? work(StatementType.CALL) : StatementFlags.UNKNOWN;
    };
  }

  /** Whether a statement that starts with this word, and is not free, is an anonymous block. */
  static boolean opensBlock(Token word, Dialect dialect) {
    return word == Token.BEGIN
        ? dialect != Dialect.SQL_SERVER
        : word == Token.DECLARE && dialect == Dialect.ORACLE;
  }

  /** The flags for a word inside a statement, if another statement starts there. */
  static int nested(Token previous, Token word, Token next, Dialect dialect) {
    if (word.role() != Token.Role.VERB || previous == Token.DOT) {
      return 0;
    }
    return switch (word) {
      case SELECT -> StatementFlags.READ;
      case INSERT, UPDATE, DELETE, MERGE ->
          isClause(previous, next) ? StatementFlags.PINS : atStart(word, dialect);
      case CREATE, ALTER, DROP -> atStart(word, dialect);
      case SET, USE -> 0;
      default -> dialect == Dialect.SQL_SERVER ? atStart(word, dialect) : 0;
    };
  }

  /**
   * Whether a word such as UPDATE is part of a clause and starts no statement. It may be a column,
   * function, privilege, row lock or join hint, an action of a MERGE or upsert, or the event of a
   * trigger or foreign key.
   */
  private static boolean isClause(Token previous, Token next) {
    return switch (next) {
      case OPEN, CLOSE, COMMA, DOT, JOIN, UNION, ON, AS, OR, OF, TO, SET -> true;
      case SYMBOL -> previous != Token.EXECUTABLE_COMMENT;
      case CASCADE, RESTRICT, NO -> previous == Token.ON;
      default ->
          previous == Token.KEY
              || previous == Token.THEN
              || (previous == Token.FOR && next != Token.FROM);
    };
  }

  /** Whether a free statement may start here, in a SQL Server batch without semicolons. */
  static boolean controlsSession(Token previous, Token word, Token next) {
    return switch (word) {
      case COMMIT, ROLLBACK -> previous != Token.WITH;
      case BEGIN -> FreeStatements.namesTransaction(next);
      case SET -> next == Token.IMPLICIT_TRANSACTIONS;
      case EXEC, EXECUTE -> previous != Token.GRANT && previous != Token.COMMA;
      default -> false;
    };
  }

  /** Whether the words after CREATE or ALTER name a thing that has a body of statements. */
  static boolean definesCode(String sql, int at, Dialect dialect) {
    for (int i = 0; i < MAX_MODIFIERS; i++) {
      long lexeme = Lexer.next(sql, at, dialect);
      switch (Lexer.token(lexeme)) {
        case FUNCTION, PROCEDURE, PROC, TRIGGER, PACKAGE, EVENT -> {
          return true;
        }
        case TABLE, AS, ON, SEMICOLON -> {
          return false;
        }
        default -> at = Lexer.end(lexeme);
      }
    }
    return false;
  }

  /** How a word of a body changes the number of open blocks. Only BEGIN and CASE are counted. */
  static int blockDepth(Token previous, Token word, Token next, Dialect dialect) {
    if (previous == Token.DOT) {
      return 0;
    }
    return switch (word) {
      case BEGIN ->
          dialect != Dialect.POSTGRESQL || next == Token.ATOMIC || previous == Token.SEMICOLON
              ? 1
              : 0;
      case CASE -> previous == Token.END ? 0 : 1;
      case END ->
          switch (next) {
            case IF, LOOP, WHILE, REPEAT, FOR -> 0;
            default -> -1;
          };
      default -> 0;
    };
  }
}
