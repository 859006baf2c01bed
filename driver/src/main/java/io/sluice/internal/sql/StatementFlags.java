package io.sluice.internal.sql;

import io.sluice.internal.sql.lex.Token;

/**
 * Packs the types and effects of one or more statements into the bits of an int, so that the
 * scanner allocates nothing. Zero stands for a free statement with no effect.
 */
@SuppressWarnings("EnumOrdinal") // The bits never leave the process.
final class StatementFlags {
  // The low eight bits are the statement types.
  static final int TYPES = 0xFF;

  /** The statement is not free. */
  static final int QUEUED = 1 << 8;

  /** The statement is not a plain read, so it pins its transaction. */
  static final int PINS = 1 << 9;

  /** A quote or comment has no known end. */
  static final int UNREADABLE = 1 << 10;

  static final int DROPS_ALL_LOCKS = 1 << 11;
  private static final int TRIES_LOCK = 1 << 12;
  private static final int TRANSACTION_SHIFT = 13;
  private static final int TRANSACTION = 7 << TRANSACTION_SHIFT;

  // The high half counts the session locks taken, less those dropped.
  private static final int LOCKS_SHIFT = 16;
  private static final int LOCKS = -1 << LOCKS_SHIFT;
  static final int TAKES_LOCK = 1 << LOCKS_SHIFT;
  static final int DROPS_LOCK = -TAKES_LOCK;

  static final int READ = bit(StatementType.SELECT) | QUEUED;
  static final int UNKNOWN = work(StatementType.OTHER);

  private static final TransactionEffect[] EFFECTS = TransactionEffect.values();
  private static final StatementType[] COSTLIEST_FIRST = {
    StatementType.DDL,
    StatementType.CALL,
    StatementType.MERGE,
    StatementType.DELETE,
    StatementType.UPDATE,
    StatementType.INSERT,
    StatementType.OTHER,
    StatementType.SELECT
  };

  private StatementFlags() {}

  static int bit(StatementType type) {
    return 1 << type.ordinal();
  }

  /** Returns the flags of a statement of this type that is neither free nor a plain read. */
  static int work(StatementType type) {
    return bit(type) | QUEUED | PINS;
  }

  static int of(TransactionEffect effect) {
    return effect.ordinal() << TRANSACTION_SHIFT;
  }

  static int ofLockFunction(Token function) {
    return switch (function) {
      case PG_ADVISORY_LOCK, PG_ADVISORY_LOCK_SHARED -> TAKES_LOCK;
      case PG_TRY_ADVISORY_LOCK, PG_TRY_ADVISORY_LOCK_SHARED, GET_LOCK -> TAKES_LOCK | TRIES_LOCK;
      case PG_ADVISORY_UNLOCK_ALL, RELEASE_ALL_LOCKS -> DROPS_ALL_LOCKS;
      default -> DROPS_LOCK;
    };
  }

  /**
   * Combines the flags of two statements that run in turn. A lock that was only tried counts as
   * taken, because the answer is no longer sure to be in the first column of the result.
   */
  static int then(int first, int second) {
    int locksBefore = (second & DROPS_ALL_LOCKS) == 0 ? first >> LOCKS_SHIFT : 0;
    int locks = locksBefore + (second >> LOCKS_SHIFT);
    return ((first | second) & ~(LOCKS | TRANSACTION | TRIES_LOCK))
        | of(transactionEffect(first).then(transactionEffect(second)))
        | Math.max(Short.MIN_VALUE, Math.min(Short.MAX_VALUE, locks)) << LOCKS_SHIFT;
  }

  static StatementType type(int flags) {
    for (StatementType type : COSTLIEST_FIRST) {
      if ((flags & bit(type)) != 0) {
        return type;
      }
    }
    return StatementType.OTHER;
  }

  static TransactionEffect transactionEffect(int flags) {
    return EFFECTS[(flags & TRANSACTION) >> TRANSACTION_SHIFT];
  }

  static int locks(int flags) {
    return flags >> LOCKS_SHIFT;
  }

  static LockEffect lockEffect(int flags) {
    int locks = locks(flags);
    if (locks > 0) {
      return (flags & TRIES_LOCK) != 0 ? LockEffect.TRY : LockEffect.TAKE;
    } else if ((flags & DROPS_ALL_LOCKS) != 0) {
      return LockEffect.DROP_ALL;
    }
    return locks < 0 ? LockEffect.DROP : LockEffect.NONE;
  }
}
