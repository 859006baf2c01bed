package io.sluice.cli;

/** The options are each valid but cannot be used together. The command exits with 2. */
final class UsageException extends RuntimeException {
  UsageException(String message) {
    super(message);
  }
}
