package io.sluice.internal.sql.lex;

/** The kinds of token: punctuation, literals, names, and the keywords that Sluice looks for. */
public enum Token {
  END_OF_TEXT(Role.NON_KEYWORD),
  /** The rest of the text, from a quote or comment whose end can't be told. */
  UNREADABLE(Role.NON_KEYWORD),
  /** The start of a MySQL comment whose content the server may run. */
  EXECUTABLE_COMMENT(Role.NON_KEYWORD),
  /** An unquoted word that is none of the keywords below. */
  NAME(Role.NON_KEYWORD),
  QUOTED_NAME(Role.NON_KEYWORD),
  STRING(Role.NON_KEYWORD),
  NUMBER(Role.NON_KEYWORD),
  PARAMETER(Role.NON_KEYWORD),
  SEMICOLON(Role.NON_KEYWORD),
  OPEN(Role.NON_KEYWORD),
  CLOSE(Role.NON_KEYWORD),
  COMMA(Role.NON_KEYWORD),
  DOT(Role.NON_KEYWORD),
  SYMBOL(Role.NON_KEYWORD),

  SELECT(Role.VERB),
  INSERT(Role.VERB),
  UPDATE(Role.VERB),
  DELETE(Role.VERB),
  MERGE(Role.VERB),
  CREATE(Role.VERB),
  ALTER(Role.VERB),
  DROP(Role.VERB),
  TRUNCATE(Role.VERB),
  GRANT(Role.VERB),
  REVOKE(Role.VERB),
  DENY(Role.VERB),
  CALL(Role.VERB),
  EXEC(Role.VERB),
  EXECUTE(Role.VERB),
  BEGIN(Role.VERB),
  COMMIT(Role.VERB),
  ROLLBACK(Role.VERB),
  SAVE(Role.VERB),
  SET(Role.VERB),
  USE(Role.VERB),
  DECLARE(Role.VERB),
  IF(Role.VERB),
  WHILE(Role.VERB),
  WAITFOR(Role.VERB),
  DBCC(Role.VERB),
  KILL(Role.VERB),
  BACKUP(Role.VERB),
  RESTORE(Role.VERB),
  BULK(Role.VERB),
  CHECKPOINT(Role.VERB),
  RECONFIGURE(Role.VERB),
  SHUTDOWN(Role.VERB),
  WRITETEXT(Role.VERB),
  UPDATETEXT(Role.VERB),
  PRINT(Role.VERB),
  RAISERROR(Role.VERB),
  RETURN(Role.VERB),

  PG_ADVISORY_LOCK(Role.SESSION_LOCK),
  PG_ADVISORY_LOCK_SHARED(Role.SESSION_LOCK),
  PG_TRY_ADVISORY_LOCK(Role.SESSION_LOCK),
  PG_TRY_ADVISORY_LOCK_SHARED(Role.SESSION_LOCK),
  GET_LOCK(Role.SESSION_LOCK),
  PG_ADVISORY_UNLOCK(Role.SESSION_LOCK),
  PG_ADVISORY_UNLOCK_SHARED(Role.SESSION_LOCK),
  RELEASE_LOCK(Role.SESSION_LOCK),
  PG_ADVISORY_UNLOCK_ALL(Role.SESSION_LOCK),
  RELEASE_ALL_LOCKS(Role.SESSION_LOCK),

  PG_ADVISORY_XACT_LOCK(Role.PIN),
  PG_ADVISORY_XACT_LOCK_SHARED(Role.PIN),
  PG_TRY_ADVISORY_XACT_LOCK(Role.PIN),
  PG_TRY_ADVISORY_XACT_LOCK_SHARED(Role.PIN),
  UPDLOCK(Role.PIN),
  XLOCK(Role.PIN),
  HOLDLOCK(Role.PIN),
  TABLOCK(Role.PIN),
  TABLOCKX(Role.PIN),
  REPEATABLEREAD(Role.PIN),
  SERIALIZABLE(Role.PIN),
  NEXTVAL(Role.PIN),
  SETVAL(Role.PIN),

  ABORT,
  ALL,
  ANALYSE(Role.CLAUSE),
  ANALYZE(Role.CLAUSE),
  AND,
  AS,
  ATOMIC,
  AUTOCOMMIT,
  BY,
  CASCADE,
  CASE,
  CHAIN,
  COMMENT,
  DEFERRABLE,
  DEFERRED,
  DESC,
  DESCRIBE,
  DISCARD,
  DISTRIBUTED,
  DO,
  DUAL,
  END,
  EVENT,
  EXCLUSIVE,
  EXPLAIN,
  FALSE,
  FOR(Role.CLAUSE),
  FROM,
  FUNCTION,
  GLOBAL,
  IDENTIFIED,
  IMMEDIATE,
  IMPLICIT_TRANSACTIONS,
  IN,
  INTO(Role.CLAUSE),
  ISOLATION,
  JOIN,
  KEY,
  LOCK(Role.CLAUSE),
  LOOP,
  NO,
  NOT,
  NULL,
  OF,
  ON,
  OR,
  PACKAGE,
  PASSWORD,
  PERSIST,
  PG_CATALOG,
  PREPARE,
  PREPARED,
  PROC,
  PROCEDURE,
  READ,
  RELEASE,
  RENAME,
  REPEAT,
  REPLACE(Role.CLAUSE),
  RESET,
  RESTRICT,
  SAVEPOINT,
  SESSION,
  SHARE,
  SHOW,
  SLUICE,
  SP_GETAPPLOCK,
  SP_RELEASEAPPLOCK,
  START,
  TABLE,
  TABLES,
  THEN,
  TO,
  TRAN,
  TRANSACTION,
  TRIGGER,
  TRUE,
  UNION,
  UNLOCK,
  UPSERT,
  VALUES,
  WITH,
  WORK,
  XA;

  /** How the scanner treats a token. */
  public enum Role {
    /** Punctuation, a literal or a name. */
    NON_KEYWORD,
    /** Starts a statement, in SQL Server even with no semicolon before it. */
    VERB,
    /** A function that takes or drops a session lock. */
    SESSION_LOCK,
    /** A function or table hint with which a read pins its transaction. */
    PIN,
    /** Starts a clause that can change what a statement is. */
    CLAUSE,
    WORD
  }

  private final Role role;

  Token() {
    this(Role.WORD);
  }

  Token(Role role) {
    this.role = role;
  }

  public Role role() {
    return role;
  }

  /** Whether this is an unquoted word, either a keyword or a name. */
  public boolean isWord() {
    return this == NAME || role != Role.NON_KEYWORD;
  }

  /** Whether the scanner acts on this word in the middle of an ordinary statement. */
  public boolean affectsScan() {
    return role != Role.NON_KEYWORD && role != Role.WORD;
  }

  public boolean isLiteral() {
    return this == STRING || this == NUMBER;
  }

  public boolean endsStatement() {
    return this == SEMICOLON || this == END_OF_TEXT;
  }
}
