package io.sluice.internal.sql;

/** What a statement or text does to the locks that its session holds beyond any transaction. */
public enum LockEffect {
  NONE,
  TAKE,
  /** The first column of the result says whether the lock was taken. */
  TRY,
  DROP,
  DROP_ALL
}
