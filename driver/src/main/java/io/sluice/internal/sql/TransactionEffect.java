package io.sluice.internal.sql;

/** What a statement or text does to its connection's transaction. */
public enum TransactionEffect {
  NONE,
  BEGIN,
  END,
  /** Ends one transaction and leaves another open. */
  CHAIN,
  AUTO_COMMIT_ON,
  AUTO_COMMIT_OFF;

  /** The net effect of this and then {@code next}. A change of mode outlasts a commit. */
  TransactionEffect then(TransactionEffect next) {
    return switch (next) {
      case NONE -> this;
      case AUTO_COMMIT_ON, AUTO_COMMIT_OFF -> next;
      case END -> this == AUTO_COMMIT_ON || this == AUTO_COMMIT_OFF ? this : END;
      case CHAIN -> this == AUTO_COMMIT_OFF ? this : CHAIN;
      case BEGIN -> this == NONE || this == BEGIN ? BEGIN : this == AUTO_COMMIT_OFF ? this : CHAIN;
    };
  }
}
