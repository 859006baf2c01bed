package io.sluice.internal.runtime;

import io.sluice.internal.config.Hints;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.store.StoreException;
import io.sluice.internal.store.StoredPolicy;
import java.util.Map;

/**
 * Runs {@code SLUICE} statements on a store's queues from outside. It governs no connection and
 * holds no lease, so no process's share of a limit shrinks for it.
 */
public final class Onlooker {
  private final PolicyStore policies;
  private final SharedSet set;
  private final Caller caller;

  /**
   * Reads the policy. The store stays the caller's to close.
   *
   * @param user an admin if the policy says so
   */
  public Onlooker(PolicyStore policies, String name, String user)
      throws StoreException, InvalidPolicyException {
    this.policies = policies;
    StoredPolicy stored = policies.read();
    Engine engine = new Engine(name, policies.parse(stored), new Sweeper());
    set = new SharedSet(engine, policies, stored, false);
    caller =
        new Caller(engine, Dialect.POSTGRESQL, user, new Hints(null, null, null, null, Map.of()));
  }

  /**
   * Returns the caller for one statement, under the policy as it is now. It fails while the store
   * is away, when the views would show this process alone, and so nothing.
   */
  public Caller caller() throws StoreException {
    set.follow(policies.read().version());
    return caller;
  }
}
