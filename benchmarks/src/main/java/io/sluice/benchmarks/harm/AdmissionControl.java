package io.sluice.benchmarks.harm;

import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * All that the simulator knows of what stands between the application and the database. Every call
 * comes from the simulator's one thread, and each run has an instance of its own.
 */
interface AdmissionControl {
  /** The time between two calls of {@link #tick}. */
  double TICK_SECONDS = 0.1;

  /** Makes the admission control of one run. */
  interface Factory {
    /** The clock gives simulated nanoseconds, from zero. */
    AdmissionControl create(LongSupplier clock);
  }

  /**
   * What can be told from a statement's SQL and its connection.
   *
   * @param opensCursor whether its result stays open until the commit
   */
  record Sql(String fingerprint, boolean opensCursor) {}

  /**
   * One connection, which one simulated thread uses and no other. A statement that commits by
   * itself is {@code request}, {@code callEnded} and {@code released}. A transaction is any number
   * of statements and fetches, then a commit, each followed by {@code callEnded}, and then {@code
   * released}. A refusal is followed by {@code released} alone, since the client rolls back.
   */
  interface Session {
    /**
     * Asks to start a statement. One of the callbacks must be called once, now or from within any
     * later call. They only leave a note for the simulator, so they never call back in.
     */
    void request(Sql sql, Runnable admitted, Consumer<String> refused);

    /** The client commits, which can't be made to wait. */
    void commitStarted();

    /** The statement, fetch or commit has returned. A cursor stays open until the commit. */
    void callEnded();

    /** The connection has no transaction and no open result any more. */
    void released();
  }

  /** Opens a connection of the application. It stays open to the end of the run. */
  Session connect();

  /** Does whatever is done by a timer. */
  void tick();

  /** The limit and the counts now, for a trace. */
  String describe();
}
