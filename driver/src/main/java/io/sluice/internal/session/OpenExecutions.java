package io.sluice.internal.session;

import java.util.ArrayList;
import java.util.List;

/**
 * The executions that keep one session's admission: those that are executing, and those with an
 * open result. Guarded by the scheduler's lock.
 *
 * <p>An open result can drop out of this collection, and comes back with its next fetch. That way a
 * result which the application has forgotten neither keeps the slots of later statements nor is
 * kept from the garbage collector.
 */
final class OpenExecutions {
  private static final int MAX_SIZE = 16;

  /** The most recently started or resumed is last. */
  private final List<Execution> executions = new ArrayList<>(1);

  /** Counts free statements too, which are never in the list. */
  private int executing;

  /** Counts the results that have dropped out too, since they may hold locks. */
  private int results;

  void started(Execution execution) {
    executing++;
    if (execution.chain() != null) {
      add(execution);
    }
  }

  void returned() {
    executing--;
  }

  void resultOpened(Execution execution) {
    results++;
    execution.moveTo(Execution.State.RESULT_OPEN);
  }

  /** The current thread reads the execution's result, and may go on without telling the session. */
  void resumed(Execution execution) {
    if (executions.lastIndexOf(execution) < 0) {
      add(execution);
    }
    execution.setFetcher(Thread.currentThread());
  }

  void ended(Execution execution) {
    if (execution.state() == Execution.State.RESULT_OPEN) {
      results--;
      execution.setFetcher(null);
    }
    int index = executions.lastIndexOf(execution);
    if (index >= 0) {
      executions.remove(index);
    }
    execution.moveTo(Execution.State.OVER);
  }

  /** Makes the next fetch of each result tell the session. */
  void watchFetches() {
    for (int i = 0; i < executions.size(); i++) {
      executions.get(i).setFetcher(null);
    }
  }

  /** Lets every result drop out. */
  void dropResults() {
    watchFetches();
    executions.removeIf(execution -> execution.state() == Execution.State.RESULT_OPEN);
  }

  boolean isExecuting() {
    return executing > 0;
  }

  boolean keepAdmission() {
    return executing > 0 || !executions.isEmpty();
  }

  boolean hasResults() {
    return results > 0;
  }

  /** Returns a view of the collection, which must not be changed. */
  List<Execution> list() {
    return executions;
  }

  private void add(Execution execution) {
    for (int i = 0; executions.size() >= MAX_SIZE && i < executions.size(); i++) {
      if (!executions.get(i).isInDriver()) {
        executions.remove(i).setFetcher(null);
      }
    }
    executions.add(execution);
  }
}
