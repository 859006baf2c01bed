package io.sluice.internal.sql;

import static io.sluice.internal.sql.StatementFlags.PINS;
import static io.sluice.internal.sql.StatementFlags.QUEUED;
import static io.sluice.internal.sql.StatementFlags.work;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Lexer;
import io.sluice.internal.sql.lex.Token;
import io.sluice.internal.sql.lex.TokenCursor;
import io.sluice.internal.sql.lex.TokenSkipper;
import java.util.List;

/**
 * Classifies the statements of a text, in linear time and without recursion. It has no grammar. A
 * statement that is none of the {@link FreeStatements} is classified by its first word, and then by
 * each keyword in it together with that keyword's neighbours.
 */
final class StatementScanner {
  /**
   * Set in the result of {@link #statement} if only comments follow, to avoid reading them twice.
   */
  private static final long LAST = 1L << 31;

  private static final int SELECT = StatementFlags.bit(StatementType.SELECT);

  /** What the words of a statement can mean, given how it started. */
  private enum Context {
    /** Another statement can only stand in parentheses. */
    SIMPLE,
    /** Another statement can start at any word, as after WITH or EXPLAIN. */
    OPEN,
    /** The statement is or defines a block of code, whose semicolons and commits don't count. */
    CODE
  }

  private StatementScanner() {}

  static SqlFacts scan(String sql, Dialect dialect) {
    long first = Lexer.next(sql, 0, dialect);
    int head = Lexer.start(first);
    boolean command = Lexer.token(first) == Token.SLUICE;
    int tail = head;
    int flags = 0;
    // Stays null for a single statement, which is the usual case.
    StepsBuilder steps = null;
    while (Lexer.token(first) != Token.END_OF_TEXT) {
      int next = Lexer.end(first);
      if (Lexer.token(first) != Token.SEMICOLON) {
        long result = statement(sql, first, dialect);
        int found = (int) (result >> Integer.SIZE);
        if (tail == head) {
          flags = found;
        } else {
          if (steps == null) {
            steps = new StepsBuilder(dialect);
            steps.add(flags);
          }
          steps.add(found);
          flags = StatementFlags.then(flags, found);
        }
        tail = (int) (result & Lexer.MAX_LENGTH);
        next = (result & LAST) != 0 ? sql.length() : tail;
      }
      first = Lexer.next(sql, next, dialect);
    }
    if (dialect == Dialect.GENERIC && sql.contains("\\'")) {
      // An unknown database may take the backslash for an escape, and see other statements.
      flags |= QUEUED | PINS;
      if (steps != null) {
        steps.add(QUEUED | PINS);
      }
    }
    List<Effects> built = steps == null ? List.of() : steps.build(dialect == Dialect.SQL_SERVER);
    return new SqlFacts(sql, dialect, flags, built, head, tail, command);
  }

  /**
   * Scans one statement. Returns its flags in the high half of a long, and the end of its last
   * token in the low half, so that nothing is allocated.
   */
  private static long statement(String sql, long first, Dialect dialect) {
    int effects = 0;
    long second = Lexer.next(sql, Lexer.end(first), dialect);
    if (FreeStatements.mayMatch(Lexer.token(first), Lexer.token(second))) {
      TokenCursor in = new TokenCursor(sql, Lexer.start(first), dialect);
      effects = FreeStatements.match(in);
      if ((effects & QUEUED) == 0) {
        return (long) effects << Integer.SIZE | in.previousEnd();
      }
    }
    return queuedStatement(sql, first, second, effects & ~StatementFlags.TYPES, dialect);
  }

  private static long queuedStatement(
      String sql, long lexeme, long following, int flags, Dialect dialect) {
    // Parentheses and JDBC's "{? =" may come before the word that counts.
    int end = Lexer.end(lexeme);
    Token head = Lexer.token(lexeme);
    while (head == Token.OPEN || head == Token.SYMBOL || head == Token.PARAMETER) {
      end = Lexer.end(lexeme);
      lexeme = following;
      following = Lexer.next(sql, Lexer.end(lexeme), dialect);
      head = Lexer.token(lexeme);
    }
    flags |= StatementVerbs.atStart(head, dialect);
    Context context = context(head, sql, lexeme, dialect);
    boolean onlyPlans = head == Token.EXPLAIN || head == Token.DESCRIBE || head == Token.DESC;
    int blocks = 0;
    Token previous = Token.SEMICOLON;
    Token token = head;
    while (token != Token.END_OF_TEXT) {
      if (token == Token.SEMICOLON && blocks <= 0 && !runsToEnd(context, dialect)) {
        break;
      }
      Token next = Lexer.token(following);
      if (token.role() == Token.Role.NON_KEYWORD) {
        if (token == Token.UNREADABLE) {
          flags |= StatementFlags.UNKNOWN | StatementFlags.UNREADABLE;
        } else if (token == Token.EXECUTABLE_COMMENT) {
          flags |= PINS;
          context = context == Context.SIMPLE ? Context.OPEN : context;
        }
      } else if (context == Context.CODE) {
        blocks += StatementVerbs.blockDepth(previous, token, next, dialect);
        // In code, a statement starts after THEN. Elsewhere THEN introduces an action of MERGE.
        Token before = previous == Token.THEN ? Token.SEMICOLON : previous;
        flags |=
            StatementVerbs.nested(before, token, next, dialect)
                & ~StatementFlags.bit(StatementType.OTHER);
      } else if (token.role() == Token.Role.VERB) {
        if (previous != Token.SEMICOLON) {
          if (dialect == Dialect.SQL_SERVER
              && StatementVerbs.controlsSession(previous, token, next)) {
            break;
          } else if (context == Context.OPEN || previous == Token.OPEN) {
            flags |= StatementVerbs.nested(previous, token, next, dialect);
          }
        }
      } else if (token == Token.ANALYZE || token == Token.ANALYSE) {
        onlyPlans = false;
      } else if (token.affectsScan()) {
        flags = withKeyword(flags, previous, token, next, dialect);
      }
      if (token != Token.SEMICOLON) {
        end = Lexer.end(lexeme);
      }
      previous = token;
      lexeme =
          next == Token.NAME && context != Context.CODE
              ? TokenSkipper.skip(sql, following, dialect)
              : following;
      token = Lexer.token(lexeme);
      following = Lexer.next(sql, Lexer.end(lexeme), dialect);
    }
    flags = withFinalType(flags, head, onlyPlans);
    return (long) flags << Integer.SIZE | end | (token == Token.END_OF_TEXT ? LAST : 0);
  }

  private static int withFinalType(int flags, Token head, boolean onlyPlans) {
    int types = flags & StatementFlags.TYPES;
    if (types == 0 || (onlyPlans && (flags & PINS) != 0)) {
      return (flags & ~StatementFlags.TYPES) | StatementFlags.UNKNOWN;
    }
    // The query that feeds a write, as in INSERT ... SELECT, doesn't count as a SELECT.
    return types == SELECT || head == Token.SELECT ? flags : flags & ~SELECT;
  }

  private static Context context(Token head, String sql, long lexeme, Dialect dialect) {
    Context ordinary =
        dialect == Dialect.SQL_SERVER || dialect == Dialect.GENERIC ? Context.OPEN : Context.SIMPLE;
    return switch (head) {
      case SELECT, INSERT, UPDATE, DELETE, GRANT, REVOKE, DROP, CALL -> ordinary;
      case CREATE, ALTER ->
          StatementVerbs.definesCode(sql, Lexer.end(lexeme), dialect) ? Context.CODE : ordinary;
      default -> StatementVerbs.opensBlock(head, dialect) ? Context.CODE : Context.OPEN;
    };
  }

  /**
   * Whether a block of code takes up the rest of the text. In Oracle and SQL Server its
   * declarations may have semicolons before BEGIN, and no statement may follow it.
   */
  private static boolean runsToEnd(Context context, Dialect dialect) {
    return context == Context.CODE && (dialect == Dialect.ORACLE || dialect == Dialect.SQL_SERVER);
  }

  private static int withKeyword(
      int flags, Token previous, Token token, Token next, Dialect dialect) {
    if (token.role() == Token.Role.PIN) {
      return flags | PINS;
    } else if (token.role() == Token.Role.SESSION_LOCK && next == Token.OPEN) {
      return StatementFlags.then(flags | PINS, StatementFlags.ofLockFunction(token));
    }
    return switch (token) {
      case FOR ->
          next == Token.UPDATE || next == Token.SHARE || next == Token.NO || next == Token.KEY
              ? flags | PINS
              : flags;
      case LOCK -> next == Token.IN || previous == Token.WITH ? flags | PINS : flags;
      case REPLACE -> next == Token.INTO ? flags | work(StatementType.INSERT) : flags;
      case INTO -> {
        boolean makesTable =
            (dialect == Dialect.POSTGRESQL || dialect == Dialect.SQL_SERVER)
                && (flags & StatementFlags.TYPES) == SELECT;
        yield flags | (makesTable ? work(StatementType.DDL) : PINS);
      }
      default -> flags;
    };
  }
}
