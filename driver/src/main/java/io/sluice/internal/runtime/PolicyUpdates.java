package io.sluice.internal.runtime;

import io.sluice.internal.policy.InvalidChangeException;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.PolicySource;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.store.StoreException;
import io.sluice.internal.support.Spelling;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Changes one engine's policy, one change at a time. A change comes from the policy's file, from an
 * admin's {@code SLUICE} statement or from the store, which if there is one has the last word.
 */
public final class PolicyUpdates {
  /** An admin's change, as a function from a policy's present overrides to its new ones. */
  public interface Change {
    Overrides applyTo(Overrides overrides, Policy policy) throws InvalidChangeException;
  }

  private final Engine engine;

  /**
   * Makes reading the policy and replacing it one step. It is taken before the scheduler's lock.
   */
  private final ReentrantLock lock = new ReentrantLock();

  /** The keys of the sources that connections have named, and that have been accepted. */
  private final Set<String> accepted = ConcurrentHashMap.newKeySet();

  private volatile @Nullable PolicySource source;
  private volatile @Nullable PolicyFileWatcher watcher;

  PolicyUpdates(Engine engine) {
    this.engine = engine;
  }

  /** Notes where the engine's first policy came from, and watches that if it is a file. */
  void loadedFrom(PolicySource first, String text) {
    source = first;
    watcher =
        first.path().map(path -> new PolicyFileWatcher(engine, first, path, text)).orElse(null);
  }

  @Nullable PolicyFileWatcher watcher() {
    return watcher;
  }

  /** Returns why the policy's file, as it is now, does not apply. Null if it does. */
  public @Nullable String fault() {
    PolicyFileWatcher file = watcher;
    return file == null ? null : file.fault();
  }

  /**
   * Handles a connection's {@code sluice.config}, which need not be that of the first connection.
   */
  void offer(PolicySource offered) throws Refusal, StoreException, InvalidPolicyException {
    if (accepted.contains(offered.key())) {
      return;
    }
    StoreBinding store = engine.store();
    if (store != null) {
      store.offer(offered.name(), PolicyStore.readChecked(offered));
      accepted.add(offered.key());
      return;
    }
    // A redeployed pool opens many connections at once, and only the first of them may switch.
    lock.lock();
    try {
      PolicySource first = source;
      if (first == null || !first.key().equals(offered.key())) {
        switchTo(offered, first);
      }
      accepted.add(offered.key());
    } finally {
      lock.unlock();
    }
  }

  /**
   * Handles a source other than the engine's own. Only a classpath resource of the same name is
   * accepted: one with the same text at any time, and one with another text while no connection is
   * open, as after a redeploy.
   */
  private void switchTo(PolicySource offered, @Nullable PolicySource first)
      throws Refusal, InvalidPolicyException {

    boolean sameResourceName =
        first != null && first.isResource() && first.name().equals(offered.name());
    if (first != null && sameResourceName && first.read().equals(offered.read())) {
      return;
    } else if (!sameResourceName || engine.hasConnections()) {
      throw new Refusal(
          Refusal.Reason.INVALID_CONFIG,
          "the queues named %s already run under %s, and can't also run under %s. Give the same sluice.config, or another sluice.name."
              .formatted(
                  Spelling.quote(engine.name()),
                  first == null ? "the default policy" : first.name(),
                  sameResourceName ? "a different resource of that name" : offered.name()));
    }
    replaceFile(PolicyReader.read(offered.name(), offered.read(), false));
    source = offered;
    accepted.clear();
  }

  /** Applies an admin's change, whole or not at all. Returns whether a store keeps it. */
  public boolean change(Change change) throws InvalidChangeException {
    StoreBinding store = engine.store();
    if (store != null) {
      store.change(change);
      return true;
    }
    lock.lock();
    try {
      Policy policy = engine.policy();
      engine.apply(policy.with(change.applyTo(policy.overrides(), policy)));
      return false;
    } finally {
      lock.unlock();
    }
  }

  /** Applies a new policy file, and keeps the admins' changes. */
  void replaceFile(Policy file) {
    lock.lock();
    try {
      engine.apply(file.with(engine.policy().overrides()));
    } finally {
      lock.unlock();
    }
  }
}
