package io.sluice.internal.runtime;

import io.sluice.internal.policy.InvalidChangeException;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.queue.stats.QueueState;
import io.sluice.internal.runtime.Operations.Cancellation;
import io.sluice.internal.store.Store;
import io.sluice.internal.store.StoreException;
import io.sluice.internal.store.StoreSyncLoop;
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

/** Ties an engine to its store, from which it gets its policy and its view of other processes. */
public final class StoreBinding implements StoreSyncLoop.Host {
  /** A version that no policy has. */
  private static final long UNKNOWN = -1;

  private final Engine engine;
  private final StoreSyncLoop syncLoop;
  private final PolicyStore policies;
  private final long process = new SecureRandom().nextLong(1, Long.MAX_VALUE);

  /** Keeps two threads from applying policies out of order. It is taken before the scheduler's. */
  private final ReentrantLock following = new ReentrantLock();

  private volatile StoredPolicy followed;

  /** Whether syncing has stopped since the policy was last read. */
  private volatile boolean behind;

  private StoreBinding(Engine engine, PolicyStore policies, StoredPolicy stored, boolean rejects) {
    this.engine = engine;
    this.policies = policies;
    followed = stored;
    syncLoop =
        new StoreSyncLoop(
            policies.store(),
            engine.scheduler(),
            this,
            process,
            rejects,
            engine.runtime().threads());
    // Finding the host's name can take seconds, for which the sync loop must not stop.
    Objects.requireNonNull(ThisProcess.NAME);
  }

  /** Makes an engine under a store's policy. It holds no lease until it has a connection. */
  public static Engine newEngine(
      SluiceRuntime runtime,
      String name,
      PolicyStore policies,
      StoredPolicy stored,
      boolean rejects)
      throws InvalidPolicyException {
    Engine engine = new Engine(runtime, name, policies.parse(stored));
    engine.bind(new StoreBinding(engine, policies, stored, rejects));
    return engine;
  }

  /** Applies the store's present policy to an engine that was made by {@link #newEngine}. */
  public static void refresh(Engine engine) throws StoreException {
    StoreBinding binding = Objects.requireNonNull(engine.store());
    binding.follow(binding.policies.read().version());
  }

  void setWanted(boolean wanted) {
    behind |= !wanted;
    syncLoop.setWanted(wanted);
  }

  /**
   * Reads the store's policy if syncing has stopped since the last reading. Otherwise a statement
   * that needs no shared slot, and so waits for no sync, would go by an old policy.
   */
  void catchUp() {
    if (!behind) {
      return;
    }
    following.lock();
    try {
      if (behind) {
        refresh(engine);
      }
    } catch (StoreException e) {
      // The last policy stays, and the sync loop reports the outage.
    } finally {
      behind = false;
      following.unlock();
    }
  }

  /**
   * Changes the overrides of all processes. They apply in this process before the method returns.
   */
  void change(PolicyUpdates.Change change) throws InvalidChangeException {
    try {
      policies.change(change);
      follow(UNKNOWN);
    } catch (StoreException | InvalidPolicyException e) {
      throw new InvalidChangeException("The change was not confirmed: " + e.getMessage());
    }
  }

  /** Returns the queues of all processes, or only this one's if the store can't be asked. */
  List<QueueState> queues(List<QueueState> own) {
    try {
      return FleetView.queues(own, others().values(), policies.store().counts(process));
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
      for (Map.Entry<Long, ProcessStatus> other : others().entrySet()) {
        for (Query query : other.getValue().queries()) {
          if (query.id() == id) {
            if (!operator.controls(query.request())) {
              return Cancellation.NOT_ALLOWED;
            }
            policies.store().cancel(other.getKey(), id);
            return Cancellation.PASSED_ON;
          }
        }
      }
      return Cancellation.NOT_FOUND;
    } catch (StoreException e) {
      return Cancellation.STORE_AWAY;
    }
  }

  private Map<Long, ProcessStatus> others() throws StoreException {
    if (syncLoop.isAway()) {
      throw new StoreException("the store is away");
    }
    Map<Long, ProcessStatus> others = new HashMap<>();
    for (Map.Entry<Long, Store.Shown> other : policies.store().statuses(process).entrySet()) {
      Store.Shown shown = other.getValue();
      try {
        others.put(
            other.getKey(), ProcessStatus.fromJson(shown.status(), shown.age(), engine.policy()));
      } catch (IOException e) {
        Log.warn("A process is left out of a view, as its status can't be read: " + e.getMessage());
      }
    }
    return others;
  }

  /** A file fills an empty store, and is otherwise only compared with the store's policy. */
  void offer(String fileName, String text) throws StoreException {
    if (followed.text().isEmpty()) {
      follow(policies.fill(text).version());
    }
    compare(fileName, text);
  }

  void compare(String fileName, String text) {
    if (!followed.text().equals(text)) {
      Log.warn(
          fileName
              + " differs from the policy of "
              + Spelling.quote(engine.name())
              + " in the store, which is the one in force. Use `sluice apply` to change that.");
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
    return new ProcessStatus(
            engine.scheduler().views().describe(), engine.operations().ownQueries())
        .toJson();
  }

  @Override
  public void cancel(long statement) {
    engine.operations().cancelOwn(statement, "SLUICE CANCEL was run in another process", null);
  }
}
