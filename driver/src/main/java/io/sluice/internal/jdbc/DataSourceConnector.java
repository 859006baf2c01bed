package io.sluice.internal.jdbc;

import io.sluice.internal.jdbc.JdbcExecution.Work;
import io.sluice.internal.runtime.Caller;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Hands out a data source's connections, each of which borrows from the pool when it needs to. */
public final class DataSourceConnector {
  private final DataSource pool;
  private final PoolUsers users;
  private final DataSourceWaiters waiters = new DataSourceWaiters();

  public DataSourceConnector(DataSource pool, Properties properties) {
    this.pool = pool;
    users = new PoolUsers(pool, properties);
  }

  public Connection connect() throws SQLException {
    return connect(List.of(), pool::getConnection);
  }

  public Connection connect(@Nullable String user, @Nullable String password) throws SQLException {
    return connect(Arrays.asList(user, password), () -> pool.getConnection(user, password));
  }

  private Connection connect(List<?> credentials, Work<Connection> borrow) throws SQLException {
    if (waiters.isClosed()) {
      throw new SQLNonTransientConnectionException("The SluiceDataSource is closed.", "08003");
    }
    PoolUser user = users.get(credentials, borrow);
    Caller caller = user.caller().copy();
    caller.engine().catchUp();
    return new DataSourceConnection(new LazyConnection(user), caller, waiters);
  }

  public void close() {
    waiters.close();
    // All users of a pool reach the same database, and so the same engine.
    PoolUser user = users.latest();
    if (user != null) {
      user.caller().engine().stopIfUnused();
    }
  }
}
