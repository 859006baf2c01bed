package io.sluice.internal.runtime;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.sluice.internal.policy.InvalidChangeException;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.queue.QueueState;
import io.sluice.internal.runtime.Operations.Cancellation;
import io.sluice.internal.store.Courier;
import io.sluice.internal.store.Store;
import io.sluice.internal.store.StoreException;
import io.sluice.internal.store.StoredPolicy;
import io.sluice.internal.support.Log;
import io.sluice.internal.support.Spelling;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/** Ties an engine to its store: the policy comes from there, and the other processes' view too. */
public final class SharedSet implements Courier.Host {
  /** A version that no policy has. */
  private static final long UNKNOWN = -1;

  final Engine engine;
  final Courier courier;
  private final PolicyStore policies;
  private final long process;

  /** Keeps two threads from applying policies out of order. Taken around the scheduler's lock. */
  private final ReentrantLock following = new ReentrantLock();

  @GuardedBy("following")
  private StoredPolicy followed;

  /** Whether the courier has stopped since the policy was last read. */
  private volatile boolean behind;

  public SharedSet(Engine engine, PolicyStore policies, StoredPolicy stored, boolean rejects) {
    this.engine = engine;
    this.policies = policies;
    followed = stored;
    process = new SecureRandom().nextLong(1, Long.MAX_VALUE);
    courier = new Courier(policies.store, engine.scheduler(), this, process, rejects);
    engine.share(this);
    // Finding the host's name can take seconds, for which the courier must not stop.
    Objects.requireNonNull(ThisProcess.NAME);
  }

  void setWanted(boolean wanted) {
    if (!wanted) {
      behind = true;
    }
    courier.setWanted(wanted);
  }

  /** A statement that a rule denies, or gives no shared queue, would not wait for the next call. */
  void catchUp() {
    if (!behind) {
      return;
    }
    following.lock();
    try {
      if (behind) {
        follow(policies.read().version());
      }
    } catch (StoreException e) {
      // The last policy stays, and the courier reports an outage.
    } finally {
      behind = false;
      following.unlock();
    }
  }

  /** Changes the overrides of all processes. This one goes by them when it returns. */
  void change(Operations.Change change) throws InvalidChangeException {
    try {
      policies.change(change);
      follow(UNKNOWN);
    } catch (StoreException | InvalidPolicyException e) {
      throw new InvalidChangeException("The change was not confirmed: " + e.getMessage());
    }
  }

  /** Those of this process alone, if the store can't be asked. */
  List<QueueState> queues(List<QueueState> own) {
    try {
      return FleetView.queues(own, others().values(), policies.store.counts(process));
    } catch (StoreException e) {
      return own;
    }
  }

  List<Query> queries(List<Query> own) {
    try {
      return FleetView.queries(own, others().values());
    } catch (StoreException e) {
      return own;
    }
  }

  /** Cancels a statement that this process does not have. */
  Cancellation cancelElsewhere(long id, Operator operator) {
    try {
      for (Map.Entry<Long, Status> other : others().entrySet()) {
        for (Query query : other.getValue().queries()) {
          if (query.id() == id) {
            if (!operator.controls(query.request())) {
              return Cancellation.NOT_ALLOWED;
            }
            policies.store.cancel(other.getKey(), id);
            return Cancellation.PASSED_ON;
          }
        }
      }
      return Cancellation.NOT_FOUND;
    } catch (StoreException e) {
      return Cancellation.STORE_AWAY;
    }
  }

  private Map<Long, Status> others() throws StoreException {
    if (courier.isAway()) {
      throw new StoreException("the store is away");
    }
    Map<Long, Status> others = new HashMap<>();
    for (Map.Entry<Long, Store.Shown> other : policies.store.statuses(process).entrySet()) {
      Store.Shown shown = other.getValue();
      try {
        others.put(other.getKey(), Status.fromJson(shown.status(), shown.age(), engine.policy()));
      } catch (IOException e) {
        Log.warn("A process is left out of a view, as its status can't be read: " + e.getMessage());
      }
    }
    return others;
  }

  /** A file fills an empty store, and is otherwise only compared with the store's policy. */
  void offer(String fileName, String text) throws StoreException {
    if (stored().text().isEmpty()) {
      follow(policies.fill(text).version());
    }
    compare(fileName, text);
  }

  void compare(String fileName, String text) {
    if (!stored().text().equals(text)) {
      Log.warn(
          fileName
              + " differs from the policy of "
              + Spelling.quote(engine.name())
              + " in the store, which is the one in force. Use `sluice apply` to change that.");
    }
  }

  private StoredPolicy stored() {
    following.lock();
    try {
      return followed;
    } finally {
      following.unlock();
    }
  }

  @Override
  public void follow(long policyVersion) throws StoreException {
    following.lock();
    try {
      if (policyVersion != followed.version()) {
        followed = policies.read();
        // A store that has lost its policy must not lift the limits of those who have one.
        if (followed.version() != 0) {
          engine.apply(policies.parse(followed));
        }
      }
    } catch (InvalidPolicyException e) {
      Log.warn(
          "The store's new policy can't be used, so the last good one stays. " + e.getMessage());
    } finally {
      following.unlock();
    }
  }

  @Override
  public String status() {
    Operations operations = engine.operations();
    return new Status(operations.ownQueues(), operations.ownQueries()).toJson();
  }

  @Override
  public void cancel(long statement) {
    engine.operations().cancelOwn(statement, "SLUICE CANCEL was run in another process", null);
  }
}
