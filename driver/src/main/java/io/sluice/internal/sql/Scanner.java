package io.sluice.internal.sql;

import static io.sluice.internal.sql.Findings.PINS;
import static io.sluice.internal.sql.Findings.QUEUED;
import static io.sluice.internal.sql.Findings.work;

/**
 * Reads a text statement by statement, in linear time and with no recursion. It knows no grammar: a
 * statement that is none of the {@link FreeForms} is judged by its first word, and then by each
 * keyword in it together with that keyword's neighbours.
 */
final class Scanner {
  /** In a statement's result: nothing but comments follows, so they need no second reading. */
  private static final long LAST = 1L << 31;

  private static final int SELECT = Findings.bit(StatementType.SELECT);

  /** What the words of a statement can mean, given how it started. */
  private enum Context {
    /** Another statement can only stand in parentheses. */
    SIMPLE,
    /** Another statement can start at any word, as after WITH or EXPLAIN. */
    OPEN,
    /** Defines or is a block of code, whose semicolons and commits are its own. */
    CODE
  }

  private Scanner() {}

  static SqlFacts scan(String sql, Dialect dialect) {
    long first = Lexer.next(sql, 0, dialect);
    int head = Lexer.start(first);
    boolean command = Lexer.token(first) == Token.SLUICE;
    int tail = head;
    int findings = 0;
    while (Lexer.token(first) != Token.END_OF_TEXT) {
      int next = Lexer.end(first);
      if (Lexer.token(first) != Token.SEMICOLON) {
        long result = statement(sql, first, dialect);
        int found = (int) (result >> Integer.SIZE);
        findings = tail == head ? found : Findings.then(findings, found);
        tail = (int) (result & Lexer.MAX_LENGTH);
        next = (result & LAST) != 0 ? sql.length() : tail;
      }
      first = Lexer.next(sql, next, dialect);
    }
    if (dialect == Dialect.GENERIC && sql.contains("\\'")) {
      // An unknown database may take the backslash for an escape, and see other statements.
      findings |= QUEUED | PINS;
    }
    return new SqlFacts(sql, dialect, findings, head, tail, command);
  }

  /** The statement's findings in the high half, and the end of its last token in the low half. */
  private static long statement(String sql, long first, Dialect dialect) {
    int effects = 0;
    long second = Lexer.next(sql, Lexer.end(first), dialect);
    if (FreeForms.mayMatch(Lexer.token(first), Lexer.token(second))) {
      Cursor in = new Cursor(sql, Lexer.start(first), dialect);
      effects = FreeForms.match(in);
      if ((effects & QUEUED) == 0) {
        return (long) effects << Integer.SIZE | in.passed();
      }
    }
    return queuedStatement(sql, first, second, effects & ~Findings.TYPES, dialect);
  }

  private static long queuedStatement(
      String sql, long lexeme, long following, int findings, Dialect dialect) {
    // Parentheses and JDBC's "{? =" may come before the word that counts.
    int end = Lexer.end(lexeme);
    Token head = Lexer.token(lexeme);
    while (head == Token.OPEN || head == Token.SYMBOL || head == Token.PARAMETER) {
      end = Lexer.end(lexeme);
      lexeme = following;
      following = Lexer.next(sql, Lexer.end(lexeme), dialect);
      head = Lexer.token(lexeme);
    }
    findings |= Verbs.atStart(head, dialect);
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
      if (token.role == Token.Role.MARK) {
        if (token == Token.UNREADABLE) {
          findings |= Findings.UNKNOWN | Findings.UNREADABLE;
        } else if (token == Token.EXECUTABLE_COMMENT) {
          findings |= PINS;
          context = context == Context.SIMPLE ? Context.OPEN : context;
        }
      } else if (context == Context.CODE) {
        blocks += Verbs.blockDepth(previous, token, next, dialect);
        // Here THEN follows IF, where elsewhere it brings in an action of MERGE.
        Token before = previous == Token.THEN ? Token.SEMICOLON : previous;
        findings |= Verbs.nested(before, token, next, dialect) & ~Findings.bit(StatementType.OTHER);
      } else if (token.role == Token.Role.VERB) {
        if (previous != Token.SEMICOLON) {
          if (dialect == Dialect.SQL_SERVER && Verbs.controlsSession(previous, token, next)) {
            break;
          } else if (context == Context.OPEN || previous == Token.OPEN) {
            findings |= Verbs.nested(previous, token, next, dialect);
          }
        }
      } else if (token == Token.ANALYZE || token == Token.ANALYSE) {
        onlyPlans = false;
      } else if (token.matters()) {
        findings = withWord(findings, previous, token, next, dialect);
      }
      if (token != Token.SEMICOLON) {
        end = Lexer.end(lexeme);
      }
      previous = token;
      lexeme =
          next == Token.NAME && context != Context.CODE
              ? Skimmer.skim(sql, following, dialect)
              : following;
      token = Lexer.token(lexeme);
      following = Lexer.next(sql, Lexer.end(lexeme), dialect);
    }
    findings = withSettledType(findings, head, onlyPlans);
    return (long) findings << Integer.SIZE | end | (token == Token.END_OF_TEXT ? LAST : 0);
  }

  private static int withSettledType(int findings, Token head, boolean onlyPlans) {
    int types = findings & Findings.TYPES;
    if (types == 0 || (onlyPlans && (findings & PINS) != 0)) {
      return (findings & ~Findings.TYPES) | Findings.UNKNOWN;
    }
    // The query that feeds a write is no statement of its own.
    return types == SELECT || head == Token.SELECT ? findings : findings & ~SELECT;
  }

  private static Context context(Token head, String sql, long lexeme, Dialect dialect) {
    Context ordinary =
        dialect == Dialect.SQL_SERVER || dialect == Dialect.GENERIC ? Context.OPEN : Context.SIMPLE;
    return switch (head) {
      case SELECT, INSERT, UPDATE, DELETE, GRANT, REVOKE, DROP, CALL -> ordinary;
      case CREATE, ALTER ->
          Verbs.definesCode(sql, Lexer.end(lexeme), dialect) ? Context.CODE : ordinary;
      default -> Verbs.opensBlock(head, dialect) ? Context.CODE : Context.OPEN;
    };
  }

  /** These two declare variables before BEGIN, and take nothing after the code. */
  private static boolean runsToEnd(Context context, Dialect dialect) {
    return context == Context.CODE && (dialect == Dialect.ORACLE || dialect == Dialect.SQL_SERVER);
  }

  private static int withWord(
      int findings, Token previous, Token token, Token next, Dialect dialect) {
    if (token.role == Token.Role.PIN) {
      return findings | PINS;
    } else if (token.role == Token.Role.SESSION_LOCK && next == Token.OPEN) {
      return Findings.then(findings | PINS, Findings.ofLockFunction(token));
    }
    return switch (token) {
      case FOR ->
          next == Token.UPDATE || next == Token.SHARE || next == Token.NO || next == Token.KEY
              ? findings | PINS
              : findings;
      case LOCK -> next == Token.IN || previous == Token.WITH ? findings | PINS : findings;
      case REPLACE -> next == Token.INTO ? findings | work(StatementType.INSERT) : findings;
      case INTO -> {
        boolean makesTable =
            (dialect == Dialect.POSTGRESQL || dialect == Dialect.SQL_SERVER)
                && (findings & Findings.TYPES) == SELECT;
        yield findings | (makesTable ? work(StatementType.DDL) : PINS);
      }
      default -> findings;
    };
  }
}
