package io.sluice.internal.session;

import io.sluice.internal.sql.LockEffect;
import io.sluice.internal.sql.SqlFacts;

/** What one connection has open in the database, as far as its calls show. */
final class Transaction {
  private boolean autoCommit;

  /** Whether SQL has opened a transaction, as {@code BEGIN} does. */
  private boolean explicit;

  /** The {@code BEGIN}s not yet matched by an end. In SQL Server only the outermost end counts. */
  private int depth;

  private boolean open;
  private boolean wrote;
  private int sessionLocks;

  Transaction(boolean autoCommit) {
    this.autoCommit = autoCommit;
  }

  boolean autoCommit() {
    return autoCommit;
  }

  /** A transaction that has run nothing but free statements doesn't count. */
  boolean isOpen() {
    return open;
  }

  /** Whether the database may still have an outer transaction, though an inner one has ended. */
  boolean mayBeNested() {
    return depth > 0 && !explicit;
  }

  boolean isPinned() {
    return wrote || sessionLocks > 0;
  }

  /** A statement that is not free starts. It may take locks even if it then fails. */
  void starting(SqlFacts sql) {
    if (explicit || !autoCommit) {
      open = true;
      wrote |= !sql.isPlainRead();
    }
  }

  void ended(SqlFacts sql, boolean failed) {
    // A lone COMMIT that fails still ends the transaction, and a lone BEGIN that fails opens none.
    // Of several statements, the first most likely ran and the last did not.
    boolean free = sql.isFree();
    switch (sql.transactionEffect()) {
      case NONE -> {}
      case BEGIN -> {
        if (!(failed && free)) {
          depth = explicit ? depth + 1 : 1;
          explicit = true;
        }
      }
      case END -> {
        if (!failed || free) {
          end();
        }
        return;
      }
      case CHAIN -> {
        if (!failed) {
          end();
          explicit = true;
        }
      }
      case AUTO_COMMIT_ON -> setAutoCommit(!failed || autoCommit);
      case AUTO_COMMIT_OFF -> setAutoCommit(failed && autoCommit);
    }
    if (!free) {
      starting(sql);
    }
  }

  void countLocks(SqlFacts sql) {
    sessionLocks =
        sql.lockEffect() == LockEffect.DROP_ALL ? 0 : Math.max(0, sessionLocks + sql.locks());
  }

  void dropLock() {
    sessionLocks = Math.max(0, sessionLocks - 1);
  }

  void setAutoCommit(boolean on) {
    if (on && !autoCommit) {
      end();
    }
    autoCommit = on;
  }

  void end() {
    depth = Math.max(0, depth - 1);
    explicit = false;
    open = false;
    wrote = false;
  }
}
