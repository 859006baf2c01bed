package io.sluice.internal.session;

import io.sluice.internal.sql.Effects;
import io.sluice.internal.sql.LockEffect;
import io.sluice.internal.sql.SqlFacts;
import java.util.List;

/**
 * Tracks one connection's transaction and session locks, as far as its SQL and its use of JDBC show
 * them. When in doubt, it assumes that the transaction is open and holds locks.
 */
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

  /** Whether a transaction is open and has run a statement that is not free. */
  boolean isOpen() {
    return open;
  }

  /** Whether the database may still have an outer transaction, though an inner one has ended. */
  boolean mayBeNested() {
    return depth > 0 && !explicit;
  }

  /**
   * Whether the connection may hold locks that others wait for, so that it must never wait itself.
   */
  boolean isPinned() {
    return wrote || sessionLocks > 0;
  }

  /** Records that SQL which is not free starts. It may take locks even if it then fails. */
  void starting(SqlFacts sql) {
    recordWork(sql);
  }

  /** Records that the real driver has run the SQL, or has thrown. */
  void ended(SqlFacts sql, boolean failed) {
    List<Effects> steps = sql.steps();
    if (steps.isEmpty()) {
      apply(sql, failed);
    } else if (failed) {
      assumeWorst(steps);
    } else {
      steps.forEach(step -> apply(step, false));
    }
  }

  private void apply(Effects statement, boolean failed) {
    // A plain COMMIT that fails still ends the transaction, and a plain BEGIN that fails opens
    // none.
    // One that is not free was not understood, so its failure leaves the transaction open.
    boolean free = statement.isFree();
    switch (statement.transactionEffect()) {
      case NONE -> {}
      case BEGIN -> {
        if (!(failed && free)) {
          begin();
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
    recordWork(statement);
  }

  /**
   * Handles several statements that failed part way. JDBC doesn't say which of them ran, so this
   * assumes that each one that begins a transaction or takes a lock did, and that none that ends or
   * drops one did.
   */
  private void assumeWorst(List<Effects> steps) {
    int last = steps.size() - 1;
    for (Effects step : steps.subList(0, last)) {
      switch (step.transactionEffect()) {
        case BEGIN -> begin();
        case CHAIN -> explicit = true;
        case AUTO_COMMIT_OFF -> autoCommit = false;
        case NONE, END, AUTO_COMMIT_ON -> {}
      }
      recordWork(step);
      addLocks(Math.max(0, step.locks()));
    }
    recordWork(steps.get(last));
  }

  private void begin() {
    depth = explicit ? depth + 1 : 1;
    explicit = true;
  }

  private void recordWork(Effects statement) {
    if (!statement.isFree() && (explicit || !autoCommit)) {
      open = true;
      wrote |= !statement.isPlainRead();
    }
  }

  /** Counts the session locks that SQL has taken and dropped, once it has succeeded. */
  void countLocks(SqlFacts sql) {
    for (Effects step : sql.steps().isEmpty() ? List.<Effects>of(sql) : sql.steps()) {
      addLocks(step.lockEffect() == LockEffect.DROP_ALL ? -sessionLocks : step.locks());
    }
  }

  /** Takes back a lock that was counted, because the attempt to take it answered false. */
  void dropLock() {
    addLocks(-1);
  }

  private void addLocks(int change) {
    sessionLocks = Math.max(0, sessionLocks + change);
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
