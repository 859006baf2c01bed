package io.sluice.cli.live;

import io.sluice.internal.admin.Command;
import io.sluice.internal.admin.CommandException;
import io.sluice.internal.config.Settings;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Onlooker;
import io.sluice.internal.runtime.PolicyStore;
import io.sluice.internal.store.StoreException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The queues that processes share through a store, seen with the rights of the store's user. */
public final class StoreSource implements Source {
  private final PolicyStore policies;
  private final Onlooker onlooker;
  private final String name;

  public StoreSource(String url, @Nullable String user, @Nullable String password, String name)
      throws StoreException {
    policies =
        PolicyStore.find(url, user, password, name)
            .orElseThrow(
                () ->
                    new StoreException(
                        "that database is no store yet. Check --store, or run sluice apply."));
    try {
      var login = new Properties();
      if (user != null) {
        login.setProperty("user", user);
      }
      var settings = new Settings(url, login);
      onlooker = new Onlooker(policies, name, Objects.requireNonNullElse(settings.user(), ""));
      this.name = name + ", in " + settings.database();
    } catch (InvalidPolicyException | Refusal e) {
      policies.close();
      throw new StoreException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Returns false also for a misspelt name, which would otherwise look like idle queues. */
  public boolean hasPolicy() throws StoreException {
    return !policies.read().text().isEmpty();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Row> run(String statement) throws SQLException {
    try {
      Caller caller = onlooker.caller();
      return Row.listOf(Command.parse(caller.scan(statement)).run(caller, Map.of()));
    } catch (CommandException | Refusal | StoreException e) {
      throw new SQLException(e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    policies.close();
  }
}
