package io.sluice.internal.policy;

/** An administrator's change doesn't fit the policy. The message says why, and what would. */
public final class InvalidChangeException extends Exception {
  public InvalidChangeException(String message) {
    super(message);
  }
}
