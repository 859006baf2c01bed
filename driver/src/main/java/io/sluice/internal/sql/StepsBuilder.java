package io.sluice.internal.sql;

import static io.sluice.internal.sql.StatementFlags.PINS;
import static io.sluice.internal.sql.StatementFlags.QUEUED;

import io.sluice.internal.sql.lex.Dialect;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the {@linkplain SqlFacts#steps steps} of a text or batch of several statements. Each
 * statement that affects the transaction or a session lock is a step, and each run of other
 * statements is merged into one.
 */
final class StepsBuilder {
  private static final int WORK = QUEUED | PINS;

  private final Dialect dialect;
  private final List<Effects> steps = new ArrayList<>();

  /** Whether there are statements without an effect that no step stands for yet. */
  private boolean inRun;

  private int workInRun;
  private int workSinceCommit;

  StepsBuilder(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Adds a statement, given as its {@link StatementFlags}. */
  void add(int flags) {
    workSinceCommit |= flags & WORK;
    TransactionEffect effect = StatementFlags.transactionEffect(flags);
    if (effect == TransactionEffect.NONE && StatementFlags.lockEffect(flags) == LockEffect.NONE) {
      inRun = true;
      workInRun |= flags & WORK;
      return;
    }
    endRun();
    // PostgreSQL runs a whole text in one implicit transaction, which BEGIN takes over with its
    // locks. So "UPDATE ...; BEGIN" leaves the update uncommitted, even with auto-commit on.
    boolean takesOver = effect == TransactionEffect.BEGIN && dialect == Dialect.POSTGRESQL;
    steps.add(new Effects(takesOver ? flags | workSinceCommit : flags));
    if (effect == TransactionEffect.END || effect == TransactionEffect.CHAIN) {
      workSinceCommit = 0;
    }
  }

  /**
   * Returns the steps, or none if no statement has an effect.
   *
   * @param goesOnAfterError whether the last statement may succeed after an earlier one has failed.
   *     If so, an empty step follows it
   */
  List<Effects> build(boolean goesOnAfterError) {
    if (steps.isEmpty()) {
      return List.of();
    }
    inRun |= goesOnAfterError;
    endRun();
    return List.copyOf(steps);
  }

  private void endRun() {
    if (inRun) {
      steps.add(new Effects(workInRun));
      inRun = false;
      workInRun = 0;
    }
  }
}
