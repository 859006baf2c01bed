package io.sluice.internal.store;

import org.jspecify.annotations.Nullable;

/** The store could not be reached or used. The message names the cause, and holds no password. */
public final class StoreException extends Exception {
  public StoreException(String message) {
    this(message, null);
  }

  public StoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
