package io.sluice.internal.runtime;

import io.sluice.internal.policy.InvalidChangeException;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.QueueRef;
import io.sluice.internal.policy.Route;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.QueueState;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.Summary;
import io.sluice.internal.session.Call;
import io.sluice.internal.session.CallState;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Spelling;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that an operator can do to a running engine. Each operation holds the scheduler's lock to
 * copy or to change, and leaves sorting, masking and wording until it is free again.
 */
public final class Operations {
  /** How much of a statement's text is shown. */
  public static final int SQL_LENGTH = 2000;

  /** One more change, made to the overrides that a policy has. */
  public interface Change {
    Overrides applyTo(Overrides overrides, Policy policy) throws InvalidChangeException;
  }

  /** What came of a request to cancel. */
  public enum Cancellation {
    WAIT_ENDED,
    /** The database is asked to stop it, and its result gives no further row. */
    STOPPING,
    /** It has ended, but its connection still holds the admission. */
    ONLY_HOLDS,
    /** Another process has it, and will cancel it after its next call to the store. */
    PASSED_ON,
    /** This process does not have it, and the others can't be asked. */
    STORE_AWAY,
    NOT_FOUND,
    NOT_ALLOWED
  }

  /**
   * What a statement would meet if it came now.
   *
   * @param busy the first instance that has no slot for it
   * @param full the first instance that has no place for it
   */
  public record Outlook(@Nullable String busy, @Nullable String full) {}

  private final Engine engine;

  /** Makes reading the policy and replacing it one step. Taken around the scheduler's lock. */
  private final ReentrantLock changing = new ReentrantLock();

  Operations(Engine engine) {
    this.engine = engine;
  }

  /** Over all processes, if there is a store. */
  public List<QueueState> queues() {
    SharedSet shared = engine.shared();
    return shared == null ? ownQueues() : shared.queues(ownQueues());
  }

  List<QueueState> ownQueues() {
    return locked(engine.scheduler()::describe);
  }

  public Summary summary(String templateId) {
    return locked(() -> engine.scheduler().summarize(templateId));
  }

  public long rejected() {
    return locked(engine.sessions()::rejected);
  }

  public long wouldReject() {
    return locked(engine.sessions()::wouldReject);
  }

  public List<DryRun.Finding> findings() {
    return locked(engine.notices::findings);
  }

  /** Why the policy's file, as it is now, does not apply; null if it does. */
  public @Nullable String policyFault() {
    PolicyFile file = engine.file;
    return file == null ? null : file.fault();
  }

  /** Those that hold an admission, then those that wait, by queue and position. */
  public List<Query> queries() {
    SharedSet shared = engine.shared();
    return shared == null ? ownQueries() : shared.queries(ownQueries());
  }

  List<Query> ownQueries() {
    List<CallState> calls = locked(engine.sessions()::describe);
    var names = new IdentityHashMap<Chain, List<String>>();
    List<Query> queries = new ArrayList<>(calls.size());
    for (CallState call : calls) {
      List<String> chain = names.computeIfAbsent(call.chain(), key -> names(key.route()));
      SqlFacts sql = call.sql();
      queries.add(
          new Query(
              call.id(),
              call.phase(),
              call.chain().route().request(),
              chain,
              call.position() > 0 || chain.isEmpty() ? call.queue() : chain.get(chain.size() - 1),
              call.position(),
              call.waitedNanos(),
              call.ranNanos(),
              ThisProcess.NAME,
              () -> sql.masked(SQL_LENGTH)));
    }
    return queries;
  }

  /** The instances of a route's chain, as views name them. */
  public static List<String> names(Route route) {
    return route.chain().stream().map(QueueRef::displayName).toList();
  }

  public Outlook outlook(Chain routed, SqlFacts sql) {
    Scheduler scheduler = engine.scheduler();
    return locked(
        () -> {
          Chain chain = scheduler.current(routed, sql);
          QueueInstance busy = scheduler.firstBusy(chain, true);
          QueueInstance full = scheduler.firstFull(chain, true, false);
          return new Outlook(busy == null ? null : busy.name(), full == null ? null : full.name());
        });
  }

  public Cancellation cancel(long id, Operator operator) {
    String cause = "user " + Spelling.quote(operator.user()) + " ran SLUICE CANCEL";
    Cancellation own = cancelOwn(id, cause, operator);
    SharedSet shared = engine.shared();
    return own == Cancellation.NOT_FOUND && shared != null
        ? shared.cancelElsewhere(id, operator)
        : own;
  }

  /** With no operator, another process has checked who asks. */
  Cancellation cancelOwn(long id, String cause, @Nullable Operator operator) {
    return locked(
        () -> {
          Call call = engine.sessions().find(id);
          if (call == null) {
            return Cancellation.NOT_FOUND;
          } else if (operator != null
              && !operator.controls(Objects.requireNonNull(call.chain()).route().request())) {
            return Cancellation.NOT_ALLOWED;
          } else if (!call.isWaiting() && !call.isStoppable()) {
            return Cancellation.ONLY_HOLDS;
          }
          boolean waiting = call.isWaiting();
          String when =
              waiting
                  ? " before the statement started. Nothing was executed."
                  : " while the statement ran.";
          engine.sessions().stop(call, new Refusal(Reason.QUERY_CANCELLED, cause + when));
          return waiting ? Cancellation.WAIT_ENDED : Cancellation.STOPPING;
        });
  }

  /** Lays a change over the policy, whole or not at all. Says whether it outlasts this process. */
  public boolean change(Change change) throws InvalidChangeException {
    SharedSet shared = engine.shared();
    if (shared != null) {
      shared.change(change);
      return true;
    }
    changing.lock();
    try {
      Policy policy = engine.policy();
      engine.apply(policy.with(change.applyTo(policy.overrides(), policy)));
      return false;
    } finally {
      changing.unlock();
    }
  }

  /** Puts a new file under the changes that lie over the present one. */
  void replaceFile(Policy file) {
    changing.lock();
    try {
      engine.apply(file.with(engine.policy().overrides()));
    } finally {
      changing.unlock();
    }
  }

  private <T> T locked(Supplier<T> work) {
    engine.scheduler().lock().lock();
    try {
      return work.get();
    } finally {
      engine.scheduler().lock().unlock();
    }
  }
}
