package io.sluice.internal.jdbc;

import io.sluice.internal.config.Settings;
import io.sluice.internal.jdbc.JdbcExecution.Work;
import io.sluice.internal.jdbc.JdbcProperty.Getter;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.session.Pool;
import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.support.BoundedCache;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A database user of a pool: how to borrow as that user, and what all such connections share. */
final class PoolUser {
  private static final int MAX_FACTS = 1024;
  private static final long LIMITS_FRESH_FOR = TimeUnit.SECONDS.toNanos(1);

  private final Work<Connection> take;
  private final Caller caller;
  private final boolean hasSluiceInside;
  private final DataSource source;
  private final Pool pool = new Pool();
  private volatile PoolLimits limits;
  private volatile long limitsReadAt;
  private final Map<JdbcProperty<Connection, ?>, @Nullable Object> connectionDefaults;
  private final Map<JdbcProperty<Statement, ?>, @Nullable Object> statementDefaults;
  private final int driverMajorVersion;
  private final int driverMinorVersion;
  private final BoundedCache<String, Optional<?>> facts = new BoundedCache<>(MAX_FACTS);

  /** Only a connection can tell the user and the database, so this borrows one for a moment. */
  PoolUser(DataSource source, Work<Connection> take, Properties properties)
      throws SQLException, Refusal {
    this.source = source;
    this.take = take;
    Settings given = Settings.ofOnly(properties);
    try (Connection sample = take.run()) {
      SluiceConnection inner = unwrapSluice(sample);
      hasSluiceInside = inner != null;
      caller = identify(sample, inner, properties, given);
      connectionDefaults = ConnectionProperties.defaultsOf(sample);
      statementDefaults = LazyStatement.defaultsOf(sample);
      driverMajorVersion = sample.getMetaData().getDriverMajorVersion();
      driverMinorVersion = sample.getMetaData().getDriverMinorVersion();
      endTransaction(sample);
    }
    // A pool may settle its configuration only when it starts.
    limits = readLimits();
  }

  /** An operator may resize the pool in an incident, so a statement that waits looks again. */
  void refreshLimits() {
    if (System.nanoTime() - limitsReadAt > LIMITS_FRESH_FOR) {
      limits = readLimits();
      caller.engine().sessions().poolResized();
    }
  }

  private PoolLimits readLimits() {
    limitsReadAt = System.nanoTime();
    PoolLimits read = PoolLimits.of(source);
    pool.setSize(read.size() == Integer.MAX_VALUE ? 0 : read.size());
    return read;
  }

  private static Caller identify(
      Connection sample, @Nullable SluiceConnection inner, Properties properties, Settings given)
      throws SQLException, Refusal {
    if (inner instanceof DataSourceConnection) {
      throw new Refusal(
          Reason.INVALID_CONFIG, "one SluiceDataSource stands in front of another. Remove one.");
    }
    String url = Objects.requireNonNullElse(sample.getMetaData().getURL(), "");
    if (inner == null) {
      Settings settings = new Settings(url, properties);
      Dialect dialect = Dialect.of(url);
      String user = Connector.databaseUser(sample, dialect);
      return new Caller(Connector.engine(settings), dialect, user, settings.defaults());
    }
    Engine engine = inner.caller().engine();
    if (given.choosesQueues()) {
      Properties both = Settings.copy(Objects.requireNonNull(inner.settings()));
      both.putAll(given.ours());
      engine = Connector.engine(new Settings(url, both));
    }
    return inner.caller().with(engine, given.defaults());
  }

  Connection borrow() throws SQLException {
    return take.run();
  }

  /** Asks a question that doesn't depend on a connection's settings, and leaves nothing behind. */
  <V> V borrowBriefly(Getter<Connection, V> question) throws SQLException {
    try (Connection connection = borrow()) {
      try {
        return question.get(connection);
      } finally {
        endTransaction(connection);
      }
    }
  }

  /** A driver may answer a getter with a query, and the pool can't know of that transaction. */
  private static void endTransaction(Connection connection) {
    try {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException e) {
      // The connection is broken, or its transaction belongs to a transaction manager.
    }
  }

  /** Returns an answer of the metadata, which is fetched only the first time. */
  @SuppressWarnings({"unchecked", "NullAway"}) // A key names one method, which may return null.
  <V> V fact(String key, Getter<DatabaseMetaData, V> getter) throws SQLException {
    Optional<?> known = facts.get(key);
    if (known == null) {
      known =
          borrowBriefly(connection -> Optional.ofNullable(getter.get(connection.getMetaData())));
      facts.put(key, known, 1);
    }
    return (V) known.orElse(null);
  }

  /** Returns the wrapper inside a pooled connection, if the pool's URL goes through Sluice too. */
  @Nullable SluiceConnection sluiceInside(Connection pooled) {
    return hasSluiceInside ? unwrapSluice(pooled) : null;
  }

  private static @Nullable SluiceConnection unwrapSluice(Connection pooled) {
    try {
      return pooled.isWrapperFor(SluiceConnection.class)
          ? pooled.unwrap(SluiceConnection.class)
          : null;
    } catch (SQLException unsupported) {
      // Some drivers can't answer, but Sluice would have.
      return null;
    }
  }

  Caller caller() {
    return caller;
  }

  Pool pool() {
    return pool;
  }

  PoolLimits limits() {
    return limits;
  }

  Map<JdbcProperty<Connection, ?>, @Nullable Object> connectionDefaults() {
    return connectionDefaults;
  }

  Map<JdbcProperty<Statement, ?>, @Nullable Object> statementDefaults() {
    return statementDefaults;
  }

  int driverMajorVersion() {
    return driverMajorVersion;
  }

  int driverMinorVersion() {
    return driverMinorVersion;
  }
}
