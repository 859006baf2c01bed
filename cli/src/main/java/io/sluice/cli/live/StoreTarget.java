package io.sluice.cli.live;

import io.sluice.internal.admin.AdminFacade;
import io.sluice.internal.store.StoreException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queues that processes share through a store, seen with the rights of the store's user. */
public final class StoreTarget implements Target {
  private final AdminFacade admin;
  private final String name;

  public StoreTarget(String url, @Nullable String user, @Nullable String password, String name)
      throws StoreException {
    AdminFacade found = AdminFacade.find(url, user, password, name);
    if (found == null) {
      throw new StoreException(
          "that database is no store yet. Check --store, or run sluice apply.");
    }
    admin = found;
    this.name = name + ", in " + admin.database();
  }

  /** Returns false also for a misspelt name, which would otherwise look like idle queues. */
  public boolean hasPolicy() throws StoreException {
    return admin.hasPolicy();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Row> run(String statement) throws SQLException {
    return Row.listOf(admin.run(statement));
  }

  @Override
  public void close() {
    admin.close();
  }
}
