package io.sluice.internal.policy;

/**
 * Thrown when an administrator's change is not valid for the policy. The message says why, and how
 * to correct it.
 */
public final class InvalidChangeException extends Exception {
  public InvalidChangeException(String message) {
    super(message);
  }
}
