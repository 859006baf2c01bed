package io.sluice.internal.admin;

import io.sluice.internal.admin.command.Column;
import io.sluice.internal.admin.command.Command;
import io.sluice.internal.admin.command.CommandException;
import io.sluice.internal.admin.command.Table;
import io.sluice.internal.admin.metrics.OpenDataTables;
import io.sluice.internal.config.Hints;
import io.sluice.internal.config.Settings;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.PolicyStore;
import io.sluice.internal.runtime.SluiceRuntime;
import io.sluice.internal.runtime.StoreBinding;
import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.store.StoreException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code SLUICE} statements on a store's queues for the command line, with the rights of the
 * store's user. It holds no lease, so it takes no share of any limit from the processes that do.
 */
public final class AdminFacade implements AutoCloseable {
  private final PolicyStore store;
  private final Caller caller;
  private final String database;

  /** Connects to the named queues in a store. Returns null if the database is not a store. */
  public static @Nullable AdminFacade find(
      String url, @Nullable String user, @Nullable String password, String name)
      throws StoreException {
    PolicyStore store = PolicyStore.find(url, user, password, name).orElse(null);
    return store == null ? null : new AdminFacade(store, url, user, name);
  }

  private AdminFacade(PolicyStore store, String url, @Nullable String user, String name)
      throws StoreException {
    this.store = store;
    try {
      var login = new Properties();
      if (user != null) {
        login.setProperty("user", user);
      }
      var settings = new Settings(url, login);
      Engine engine = StoreBinding.newEngine(SluiceRuntime.get(), name, store, store.read(), false);
      var none = new Hints(null, null, null, null, Map.of());
      caller =
          new Caller(
              engine, Dialect.POSTGRESQL, Objects.requireNonNullElse(settings.user(), ""), none);
      database = settings.database();
    } catch (InvalidPolicyException | Refusal e) {
      store.close();
      throw new StoreException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Returns the store's location, without any password. */
  public String database() {
    return database;
  }

  public boolean hasPolicy() throws StoreException {
    return !store.read().text().isEmpty();
  }

  /** Runs a statement under the store's current policy, and returns its rows by column name. */
  public List<Map<String, @Nullable Object>> run(String statement) throws SQLException {
    try {
      // This fails during an outage, in which a view would otherwise show empty queues.
      StoreBinding.refresh(caller.engine());
      Table table = Command.parse(caller.scan(statement)).run(caller, Map.of());
      String[] columns = table.columns().stream().map(Column::name).toArray(String[]::new);
      return rows(columns, table.size(), table.cells());
    } catch (CommandException | Refusal | StoreException e) {
      throw new SQLException(e.getMessage(), e);
    }
  }

  /** Returns the rows in a reply from the {@code execute} operation of an engine's JMX bean. */
  public static List<Map<String, @Nullable Object>> readJmxTable(CompositeData reply) {
    String[] columns = (String[]) reply.get(OpenDataTables.COLUMNS);
    Object[] cells = reply.getAll(columns);
    return rows(columns, ((Object[]) cells[0]).length, (row, i) -> ((Object[]) cells[i])[row]);
  }

  private static List<Map<String, @Nullable Object>> rows(
      String[] columns, int size, Table.Cells cells) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>(size);
    for (int row = 0; row < size; row++) {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (int i = 0; i < columns.length; i++) {
        values.put(columns[i], cells.get(row, i));
      }
      rows.add(values);
    }
    return rows;
  }

  @Override
  public void close() {
    store.close();
  }
}
