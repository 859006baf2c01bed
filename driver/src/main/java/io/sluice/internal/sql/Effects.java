package io.sluice.internal.sql;

/** What a text, or one {@linkplain SqlFacts#steps step} of it, does to its connection. */
public sealed class Effects permits SqlFacts {
  private final int flags;

  Effects(int flags) {
    this.flags = flags;
  }

  /** Returns the types and effects, packed as {@link StatementFlags}. */
  final int flags() {
    return flags;
  }

  /** Whether it does no more than control or probe the session, or take or drop session locks. */
  public final boolean isFree() {
    return (flags & StatementFlags.QUEUED) == 0;
  }

  /** Whether it writes nothing and locks nothing for its transaction. */
  public final boolean isPlainRead() {
    return (flags & StatementFlags.PINS) == 0;
  }

  /**
   * Returns its effect on the transaction or on auto-commit. For a text of several statements this
   * is a summary, which doesn't say what ran after the effect. See {@link SqlFacts#steps}.
   */
  public final TransactionEffect transactionEffect() {
    return StatementFlags.transactionEffect(flags);
  }

  /** Returns its effect on the session locks. */
  public LockEffect lockEffect() {
    return StatementFlags.lockEffect(flags);
  }

  /** Returns the number of session locks that it takes, less those that it drops. */
  public final int locks() {
    return StatementFlags.locks(flags);
  }
}
