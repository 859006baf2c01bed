package io.sluice.internal.runtime;

import io.sluice.internal.policy.QueueRef;
import io.sluice.internal.policy.Route;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Decision;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.stats.QueueState;
import io.sluice.internal.session.Execution;
import io.sluice.internal.session.ExecutionState;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Spelling;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows an engine's queues and statements to an operator, and cancels statements for one. */
public final class Operations {
  /** How much of a statement's text is shown. */
  public static final int SQL_LENGTH = 2000;

  /** What came of a request to cancel. */
  public enum Cancellation {
    WAIT_ENDED,
    /** The database is asked to stop it, and its result gives no further row. */
    STOPPING,
    /** It has ended, but its connection still holds the admission. */
    ONLY_HOLDS,
    /** Another process has it, and will cancel it after its next sync with the store. */
    PASSED_ON,
    /** This process does not have it, and the others can't be asked. */
    STORE_AWAY,
    NOT_FOUND,
    NOT_ALLOWED
  }

  private final Engine engine;

  Operations(Engine engine) {
    this.engine = engine;
  }

  /** Returns the queues, over all processes if there is a store. */
  public List<QueueState> queues() {
    List<QueueState> own = engine.scheduler().views().describe();
    StoreBinding store = engine.store();
    return store == null ? own : store.queues(own);
  }

  /** Returns the statements that hold an admission, then those that wait, by queue and position. */
  public List<Query> queries() {
    StoreBinding store = engine.store();
    return store == null ? ownQueries() : store.queries(ownQueries());
  }

  List<Query> ownQueries() {
    var names = new IdentityHashMap<Chain, List<String>>();
    List<Query> queries = new ArrayList<>();
    for (ExecutionState state : engine.sessions().views().describe()) {
      List<String> chain = names.computeIfAbsent(state.chain(), key -> names(key.route()));
      SqlFacts sql = state.sql();
      queries.add(
          new Query(
              state.id(),
              state.phase(),
              state.chain().route().request(),
              chain,
              state.position() > 0 || chain.isEmpty() ? state.queue() : chain.get(chain.size() - 1),
              state.position(),
              state.waitedNanos(),
              state.ranNanos(),
              ThisProcess.NAME,
              () -> sql.masked(SQL_LENGTH)));
    }
    return queries;
  }

  /** Returns the instances of a route's chain, as views name them. */
  public static List<String> names(Route route) {
    return route.chain().stream().map(QueueRef::displayName).toList();
  }

  /** Returns what would become of a statement that came now, on a connection that holds nothing. */
  public Decision predict(Chain.Source statement, long fingerprint) throws Refusal {
    Scheduler scheduler = engine.scheduler();
    while (true) {
      Chain chain = statement.route();
      Decision decision =
          scheduler
              .lock()
              .get(
                  () ->
                      chain.isRoutedBy(scheduler.policy())
                          ? scheduler.predict(chain, fingerprint)
                          : null);
      if (decision != null) {
        return decision;
      }
    }
  }

  public Cancellation cancel(long id, Operator operator) {
    String cause = "user " + Spelling.quote(operator.user()) + " ran SLUICE CANCEL";
    Cancellation own = cancelOwn(id, cause, operator);
    StoreBinding store = engine.store();
    return own == Cancellation.NOT_FOUND && store != null
        ? store.cancelElsewhere(id, operator)
        : own;
  }

  /** The operator is null if another process has already checked who asks. */
  Cancellation cancelOwn(long id, String cause, @Nullable Operator operator) {
    Execution execution = engine.sessions().views().find(id);
    Chain chain = execution == null ? null : execution.chain();
    if (execution == null || chain == null) {
      return Cancellation.NOT_FOUND;
    } else if (operator != null && !operator.controls(chain.route().request())) {
      return Cancellation.NOT_ALLOWED;
    }
    Refusal beforeStart =
        new Refusal(
            Refusal.Reason.QUERY_CANCELLED,
            cause + " before the statement started. Nothing was executed.");
    Refusal whileRunning =
        new Refusal(Refusal.Reason.QUERY_CANCELLED, cause + " while the statement ran.");
    return engine
        .scheduler()
        .lock()
        .get(
            () -> {
              boolean waiting = execution.isWaiting();
              if (!waiting && !execution.isStoppable()) {
                return Cancellation.ONLY_HOLDS;
              }
              engine.sessions().stop(execution, waiting ? beforeStart : whileRunning);
              return waiting ? Cancellation.WAIT_ENDED : Cancellation.STOPPING;
            });
  }
}
