package io.sluice.internal.jdbc;

import io.sluice.internal.config.Settings;
import io.sluice.internal.jdbc.JdbcExecution.Work;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.support.BoundedCache;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Hands out a data source's connections, each of which borrows from the pool when it needs to. */
public final class Borrower {
  private static final int MAX_LOGINS = 1024;

  private final DataSource pool;
  private final Properties properties;
  private final Waiters waiters = new Waiters();

  /**
   * The key is the user and the password, or is empty for the pool's own user. It needs the
   * password, because a {@code SLUICE} statement acts for a user without asking the database.
   */
  private final BoundedCache<List<?>, Login> logins = new BoundedCache<>(MAX_LOGINS);

  private final Map<List<?>, CompletableFuture<Login>> attempts = new ConcurrentHashMap<>();
  private volatile @Nullable Login latestLogin;

  public Borrower(DataSource pool, Properties properties) {
    this.pool = pool;
    this.properties = Settings.copy(properties);
  }

  public Connection connect() throws SQLException {
    return connect(List.of(), pool::getConnection);
  }

  public Connection connect(@Nullable String user, @Nullable String password) throws SQLException {
    return connect(Arrays.asList(user, password), () -> pool.getConnection(user, password));
  }

  private Connection connect(List<?> credentials, Work<Connection> take) throws SQLException {
    Login login = null;
    while (login == null) {
      if (waiters.isClosed()) {
        throw new SQLNonTransientConnectionException("The SluiceDataSource is closed.", "08003");
      }
      login = logins.get(credentials);
      login = login != null ? login : logInOnce(credentials, take);
    }
    Caller caller = login.caller().copy();
    caller.engine().catchUp();
    // This stands in for the wrapper, which can't exist yet, as that whose collection frees slots.
    Object owner = new Object();
    Engine.Member member = caller.engine().join(owner, true);
    return new DataSourceConnection(
        new LazyConnection(login, member.session()), caller, member, owner, waiters);
  }

  /**
   * Threads that race share one attempt and its failure. So they neither crowd the pool nor wait
   * out a dead one in turn.
   *
   * @return null if the attempt failed for a reason of its own thread, and should be made again
   */
  private @Nullable Login logInOnce(List<?> credentials, Work<Connection> take)
      throws SQLException {
    CompletableFuture<Login> attempt = new CompletableFuture<>();
    CompletableFuture<Login> earlier = attempts.putIfAbsent(credentials, attempt);
    if (earlier != null) {
      return outcome(earlier);
    }
    try {
      Login login = logins.get(credentials);
      login = login != null ? login : logIn(credentials, take);
      attempt.complete(login);
      return login;
    } catch (SQLException e) {
      if (!Thread.currentThread().isInterrupted()) {
        attempt.completeExceptionally(e);
      }
      throw e;
    } finally {
      attempts.remove(credentials);
      attempt.cancel(false);
    }
  }

  private Login logIn(List<?> credentials, Work<Connection> take) throws SQLException {
    try {
      Login login = new Login(pool, take, properties);
      logins.put(credentials, login, 1);
      latestLogin = login;
      return login;
    } catch (Refusal refusal) {
      throw Refusals.toSql(refusal);
    }
  }

  private static @Nullable Login outcome(CompletableFuture<Login> attempt) throws SQLException {
    try {
      return attempt.get();
    } catch (CancellationException e) {
      return null;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("The thread was interrupted in getConnection.", "HY008", e);
    }
  }

  public void close() {
    waiters.close();
    attempts.values().forEach(attempt -> attempt.cancel(false));
    // All users of a pool reach the same database, and so the same engine.
    Login login = latestLogin;
    if (login != null) {
      login.caller().stopEngineIfUnused();
    }
  }
}
