package io.sluice.internal.sql;

/** What a text, or one {@linkplain SqlFacts#steps step} of it, does to its connection. */
public interface Effects {
  /** Whether it does no more than control or probe the session, or take or drop session locks. */
  boolean isFree();

  /** Whether it writes nothing and locks nothing for its transaction. */
  boolean isPlainRead();

  /** Returns its effect on the transaction or on auto-commit. */
  TransactionEffect transactionEffect();

  /** Returns its effect on the session locks. */
  LockEffect lockEffect();

  /** Returns the number of session locks that it takes, less those that it drops. */
  int locks();
}
