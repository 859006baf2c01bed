package io.sluice;

import io.sluice.internal.runtime.SluiceRuntime;

/** The entry point for applications. A program that only changes its URL doesn't need it. */
public final class Sluice {
  private Sluice() {}

  /**
   * Starts a scope, which tells Sluice on whose behalf this thread's statements run.
   *
   * <pre>{@code
   * try (var scope = Sluice.scope().partition(tenantId).priority(Priority.BATCH).open()) {
   *   ...
   * }
   * }</pre>
   */
  public static Scope.Builder scope() {
    return new Scope.Builder();
  }

  /** Tells a listener about every set of queues in this JVM. Adding it again changes nothing. */
  public static void addListener(SluiceListener listener) {
    SluiceRuntime.get().listeners().add(listener);
  }

  /** The listener still gets the events that happened before this call, and no later ones. */
  public static void removeListener(SluiceListener listener) {
    SluiceRuntime.get().listeners().remove(listener);
  }
}
