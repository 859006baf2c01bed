package io.sluice.internal.sql;

/** The kinds of statement that a rule can tell apart. */
public enum StatementType {
  SELECT,
  INSERT,
  UPDATE,
  DELETE,
  MERGE,
  DDL,
  CALL,
  OTHER
}
