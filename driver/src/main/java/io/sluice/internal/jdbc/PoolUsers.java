package io.sluice.internal.jdbc;

import io.sluice.internal.config.Settings;
import io.sluice.internal.jdbc.JdbcExecution.Work;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.support.BoundedCache;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The users that have logged in to one pool. Threads that race to be the first share one attempt
 * and its failure, so they neither crowd the pool nor wait out a dead one in turn.
 */
final class PoolUsers {
  private static final int MAX_USERS = 1024;

  private final DataSource pool;
  private final Properties properties;
  private final BoundedCache<List<?>, PoolUser> known = new BoundedCache<>(MAX_USERS);
  private final Map<List<?>, CompletableFuture<PoolUser>> attempts = new ConcurrentHashMap<>();
  private volatile @Nullable PoolUser latest;

  PoolUsers(DataSource pool, Properties properties) {
    this.pool = pool;
    this.properties = Settings.copy(properties);
  }

  /**
   * @param credentials the name and the password, or nothing for the pool's own user. The password
   *     counts, because a {@code SLUICE} statement acts for a user without asking the database.
   */
  PoolUser get(List<?> credentials, Work<Connection> borrow) throws SQLException {
    PoolUser user = known.get(credentials);
    while (user == null) {
      CompletableFuture<PoolUser> attempt = new CompletableFuture<>();
      CompletableFuture<PoolUser> earlier = attempts.putIfAbsent(credentials, attempt);
      user = earlier == null ? logIn(credentials, borrow, attempt) : outcome(earlier);
    }
    return user;
  }

  @Nullable PoolUser latest() {
    return latest;
  }

  private PoolUser logIn(
      List<?> credentials, Work<Connection> borrow, CompletableFuture<PoolUser> attempt)
      throws SQLException {
    try {
      PoolUser user = known.get(credentials);
      if (user == null) {
        user = new PoolUser(pool, borrow, properties);
        known.put(credentials, user, 1);
        latest = user;
      }
      attempt.complete(user);
      return user;
    } catch (Refusal refusal) {
      throw Refusals.toSql(refusal);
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

  /** Returns null if the attempt has left no outcome to share, and should be made again. */
  private static @Nullable PoolUser outcome(CompletableFuture<PoolUser> attempt)
      throws SQLException {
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
}
