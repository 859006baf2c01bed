package io.sluice.internal.runtime;

import io.sluice.internal.policy.InvalidChangeException;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.PolicySource;
import io.sluice.internal.store.Store;
import io.sluice.internal.store.StoreException;
import io.sluice.internal.store.StoredPolicy;
import io.sluice.internal.store.postgres.PostgresStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the policy that a store keeps for one set of queues. Every change is atomic, and
 * reaches each process with its next sync.
 */
public final class PolicyStore implements AutoCloseable {
  /** What an empty store stands for: the default policy, which has no text. */
  public static final StoredPolicy EMPTY = new StoredPolicy(0, "", Overrides.NONE.toJson());

  private final Store store;

  private PolicyStore(Store store) {
    this.store = store;
  }

  /**
   * Connects, and creates the schema if there is none. It runs no statements and holds no lease.
   */
  public static PolicyStore open(
      String url, @Nullable String user, @Nullable String password, String name)
      throws StoreException {
    return new PolicyStore(PostgresStore.open(url, user, password, name));
  }

  /** Connects without creating anything. Returns empty if the database is not a store yet. */
  public static Optional<PolicyStore> find(
      String url, @Nullable String user, @Nullable String password, String name)
      throws StoreException {
    return PostgresStore.exists(url, user, password)
        ? Optional.of(open(url, user, password, name))
        : Optional.empty();
  }

  /** The text is empty if the store has no policy under this name. */
  public StoredPolicy read() throws StoreException {
    StoredPolicy stored = store.policy();
    return stored == null ? EMPTY : stored;
  }

  /**
   * Checks a policy file, and puts it in the place of the stored one. The overrides stay.
   *
   * @param fileName what faults call it
   * @return what it has replaced; with the same text, nothing has changed
   */
  public StoredPolicy replace(String fileName, String text)
      throws StoreException, InvalidPolicyException {
    PolicyReader.read(fileName, text, true);
    while (true) {
      StoredPolicy old = read();
      if (old.text().equals(text) || write(old, text, old.overrides())) {
        return old;
      }
    }
  }

  /** Stores a file unless there is a policy already. Returns what is stored afterwards. */
  StoredPolicy fill(String text) throws StoreException {
    while (true) {
      StoredPolicy stored = read();
      if (!stored.text().isEmpty()) {
        return stored;
      }
      write(stored, text, stored.overrides());
    }
  }

  /**
   * Stores a change. If another process has stored one meanwhile, it is applied again on top of
   * that.
   */
  void change(PolicyUpdates.Change change)
      throws StoreException, InvalidChangeException, InvalidPolicyException {
    while (true) {
      StoredPolicy old = read();
      Policy policy = parse(old);
      if (write(old, old.text(), change.applyTo(policy.overrides(), policy).toJson())) {
        return;
      }
    }
  }

  Policy parse(StoredPolicy stored) throws InvalidPolicyException {
    Policy file =
        stored.text().isEmpty()
            ? Policy.defaultPolicy(true)
            : PolicyReader.read("the policy in " + store.location(), stored.text(), true);
    return file.with(Overrides.fromJson(stored.overrides()));
  }

  private boolean write(StoredPolicy old, String text, String overrides) throws StoreException {
    return store.write(new StoredPolicy(old.version() + 1, text, overrides));
  }

  Store store() {
    return store;
  }

  /** Returns a source's text, if it is a valid policy. */
  static String readChecked(PolicySource source) throws InvalidPolicyException {
    String text = source.read();
    PolicyReader.read(source.name(), text, true);
    return text;
  }

  @Override
  public void close() {
    store.close();
  }
}
