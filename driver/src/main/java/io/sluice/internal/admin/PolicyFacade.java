package io.sluice.internal.admin;

import io.sluice.internal.config.Hints;
import io.sluice.internal.policy.Explanation;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.PolicySource;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.PolicyStore;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.store.StoreException;
import io.sluice.internal.store.StoredPolicy;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A policy file, and what the command line does with one: check, explain, compare and apply. */
public record PolicyFacade(String text, Policy policy) {
  /** How the policy routes one statement, with the facts about its SQL that rules can test. */
  public record Routing(Explanation explanation, String statementType, Set<String> tables) {}

  /** The policy that a store held before this one. Its text is empty if there was none. */
  public record Previous(long version, String text, String overrides) {
    private Previous(StoredPolicy stored) {
      this(stored.version(), stored.text(), stored.overrides());
    }

    /** Returns whether {@code SLUICE} statements have made changes, which outlast a new policy. */
    public boolean hasOverrides() throws InvalidPolicyException {
      return !Overrides.fromJson(overrides).isEmpty();
    }
  }

  /** Reads and checks a policy, as a driver with a store reads its {@code sluice.config}. */
  public static PolicyFacade load(String location) throws InvalidPolicyException {
    PolicySource source = PolicySource.of(location);
    String text = source.read();
    String name = source.path().isPresent() ? location : source.name();
    return new PolicyFacade(text, PolicyReader.read(name, text, true));
  }

  /** Returns whether a driver with no store would refuse the policy. */
  public boolean needsStore() {
    try {
      PolicyReader.read(policy.name(), text, false);
      return false;
    } catch (InvalidPolicyException e) {
      return true;
    }
  }

  /** Routes a statement, whose comments override the request. Returns null if the SQL is free. */
  public @Nullable Routing explain(Request request, String sql, Dialect dialect)
      throws SQLException {
    SqlFacts facts = SqlFacts.of(sql, dialect);
    if (facts.isFree() || facts.isCommand()) {
      return null;
    }
    var hints =
        new Hints(
            request.source(),
            request.project(),
            request.priority(),
            request.partition(),
            request.tags());
    try {
      Explanation explanation =
          policy.explain(hints.request(request.user(), dialect, facts), facts);
      return new Routing(explanation, facts.type().name(), facts.tables());
    } catch (Refusal e) {
      throw new SQLException(e.getMessage(), e);
    }
  }

  /** Returns what {@link #apply} would replace. It changes and creates nothing in the database. */
  public static Previous stored(
      String url, @Nullable String user, @Nullable String password, String name)
      throws StoreException {
    try (PolicyStore store = PolicyStore.find(url, user, password, name).orElse(null)) {
      return new Previous(store == null ? PolicyStore.EMPTY : store.read());
    }
  }

  /** Puts the policy in a store, and returns the one that it atomically replaced. */
  public Previous apply(String url, @Nullable String user, @Nullable String password, String name)
      throws StoreException {
    try (PolicyStore store = PolicyStore.open(url, user, password, name)) {
      return new Previous(store.replace(policy.name(), text));
    } catch (InvalidPolicyException e) {
      throw new StoreException(String.valueOf(e.getMessage()), e);
    }
  }
}
