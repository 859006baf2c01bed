package io.sluice.internal.store.postgres;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.sluice.internal.store.Store;
import io.sluice.internal.store.StoreException;
import io.sluice.internal.store.StoredPolicy;
import io.sluice.internal.store.SyncReply;
import io.sluice.internal.store.SyncRequest;
import io.sluice.internal.support.Log;
import io.sluice.internal.support.Threads;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * A store in a PostgreSQL database. Each step is one whole transaction sent in one round trip, so a
 * process that freezes holds no lock, and a pooler may give it any connection.
 */
public final class PostgresStore implements Store {
  /** A step that takes longer has failed. */
  static final Duration TIMEOUT = Duration.ofSeconds(2);

  /** First use may have to wait while another process creates the schema. */
  private static final Duration SETUP_TIMEOUT = Duration.ofSeconds(10);

  private final StoreConnector connector;
  private final String name;
  private final ReentrantLock lock = new ReentrantLock(true);
  private final AtomicReference<@Nullable GrantListener> notifications = new AtomicReference<>();

  @GuardedBy("lock")
  private @Nullable Connection connection;

  private PostgresStore(StoreConnector connector, String name) {
    this.connector = connector;
    this.name = name;
  }

  /** Connects, creates the schema if need be, and checks that the role can run statements. */
  public static Store open(
      String url, @Nullable String user, @Nullable String password, String name)
      throws StoreException {
    StoreConnector connector = new StoreConnector(url, user, password);
    try (Connection connection = connector.open(SETUP_TIMEOUT)) {
      Schema.prepare(connector, connection);
    } catch (SQLException e) {
      throw connector.explain(e);
    }
    return new PostgresStore(connector, name);
  }

  /** Whether the database has been made a store. If so, {@link #open} changes nothing in it. */
  public static boolean exists(String url, @Nullable String user, @Nullable String password)
      throws StoreException {
    StoreConnector connector = new StoreConnector(url, user, password);
    try (Connection connection = connector.open(SETUP_TIMEOUT)) {
      return Schema.exists(connector, connection);
    } catch (SQLException e) {
      throw connector.explain(e);
    }
  }

  @Override
  public String location() {
    return connector.location();
  }

  @Override
  public @Nullable SyncReply exchange(SyncRequest sync) throws StoreException {
    return query(
            "SELECT * FROM sluice.exchange(?, ?, ?, ?, ?, ?::json, ?)",
            rows -> Optional.ofNullable(WireFormat.reply(rows)),
            name,
            sync.process(),
            sync.sequence(),
            sync.complete(),
            TimeUnit.MICROSECONDS.convert(sync.lease()),
            WireFormat.reports(sync.reports()),
            sync.status())
        .orElse(null);
  }

  @Override
  public Duration listen(long process, Listener listener, Threads threads) {
    GrantListener current = notifications.get();
    if (current == null || current.isSpent()) {
      current = new GrantListener(connector, process, listener);
      threads.start("store-listener", current);
      replace(current);
    }
    return current.renew();
  }

  @Override
  public @Nullable StoredPolicy policy() throws StoreException {
    return query(
            "SELECT version, policy, overrides FROM sluice.policies WHERE name = ?",
            row ->
                Optional.ofNullable(
                    row.next()
                        ? new StoredPolicy(row.getLong(1), row.getString(2), row.getString(3))
                        : null),
            name)
        .orElse(null);
  }

  @Override
  public boolean write(StoredPolicy policy) throws StoreException {
    String text = policy.text();
    String overrides = policy.overrides();
    return policy.version() == 1
        ? query(Scripts.read("fill-policy"), ResultSet::next, name, text, overrides)
        : query(
            Scripts.read("replace-policy"),
            ResultSet::next,
            text,
            overrides,
            name,
            policy.version() - 1);
  }

  @Override
  public Map<Long, Shown> statuses(long process) throws StoreException {
    return query(
        Scripts.read("statuses"),
        rows ->
            byKey(
                rows,
                row -> new Shown(row.getString(2), TimeUnit.MICROSECONDS.toNanos(row.getLong(3)))),
        name,
        process);
  }

  @Override
  public Map<Long, Counts> counts(long process) throws StoreException {
    return query(
        Scripts.read("counts"),
        rows -> byKey(rows, row -> new Counts(row.getInt(2), row.getInt(3), row.getInt(4))),
        name,
        process);
  }

  @Override
  public void cancel(long process, long statement) throws StoreException {
    query(
        "UPDATE sluice.processes SET cancels = cancels || ? WHERE name = ? AND process = ?"
            + " RETURNING process",
        ResultSet::next,
        statement,
        name,
        process);
  }

  @Override
  public void close() {
    lock.lock();
    try {
      disconnect();
    } finally {
      lock.unlock();
    }
  }

  private interface Reader<T> {
    T read(ResultSet rows) throws SQLException;
  }

  private <T> T query(String sql, Reader<T> reader, @Nullable Object... parameters)
      throws StoreException {
    lock.lock();
    try {
      return transact(connection(), sql, reader, parameters);
    } catch (SQLException e) {
      disconnect();
      throw connector.explain(e);
    } finally {
      lock.unlock();
    }
  }

  /** Whatever the database's default, a step must see what was committed while it waited. */
  private static <T> T transact(
      Connection connection, String sql, Reader<T> reader, @Nullable Object[] parameters)
      throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement("BEGIN ISOLATION LEVEL READ COMMITTED;" + sql + ";COMMIT")) {
      for (int i = 0; i < parameters.length; i++) {
        if (parameters[i] == null) {
          statement.setNull(i + 1, Types.VARCHAR);
        } else {
          statement.setObject(i + 1, parameters[i]);
        }
      }
      statement.execute();
      statement.getMoreResults();
      return reader.read(statement.getResultSet());
    }
  }

  private static <T> Map<Long, T> byKey(ResultSet rows, Reader<T> value) throws SQLException {
    Map<Long, T> map = new HashMap<>();
    while (rows.next()) {
      map.put(rows.getLong(1), value.read(rows));
    }
    return map;
  }

  @GuardedBy("lock")
  private Connection connection() throws SQLException {
    if (connection == null) {
      connection = connector.open(TIMEOUT);
      connection.setNetworkTimeout(Runnable::run, (int) TIMEOUT.toMillis());
      if (StoreConnector.isDirect(connection)) {
        connection.unwrap(PGConnection.class).setPrepareThreshold(1);
      }
    }
    return connection;
  }

  /** Whatever broke one connection has probably broken the listener's too, maybe silently. */
  @GuardedBy("lock")
  private void disconnect() {
    replace(null);
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      Log.debug("Could not close the connection to the store", e);
    }
    connection = null;
  }

  private void replace(@Nullable GrantListener next) {
    GrantListener old = notifications.getAndSet(next);
    if (old != null) {
      old.close();
    }
  }
}
