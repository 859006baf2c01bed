package io.sluice.benchmarks.incidents;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.SluiceDataSource;
import io.sluice.testing.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgConnection;

/** The pools and connections of one run, between the application and one database. */
final class Stack implements AutoCloseable {
  private static final int POOL_SIZE = 20;
  private static final int HEAVY_POOL_SIZE = 2;

  /**
   * What a scenario may set.
   *
   * @param policy Sluice's policy as JSON, or null for none
   * @param poolTimeout how long a pool makes a caller wait
   */
  record Settings(@Nullable String policy, Duration poolTimeout) {
    /** No policy, and HikariCP's own timeout. */
    static final Settings DEFAULT = new Settings(null, Duration.ofSeconds(30));

    static Settings withPolicy(String policy) {
      return new Settings(policy, DEFAULT.poolTimeout());
    }
  }

  private final StackKind kind;
  private final String url;
  private final Settings settings;
  private final Properties sluiceSettings = new Properties();
  private final Map<Weight, DataSource> dataSources = new EnumMap<>(Weight.class);
  private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

  /** Sluice knows the stack by its name, so one with a new name has learned nothing. */
  Stack(StackKind kind, String url, String name, Settings settings) throws SQLException {
    this.kind = kind;
    this.url = url;
    this.settings = settings;
    sluiceSettings.setProperty("sluice.name", name);
    if (settings.policy() != null) {
      sluiceSettings.setProperty("sluice.config", settings.policy());
    }
    switch (kind) {
      case POOL -> shareAmongAll(pool(POOL_SIZE));
      case DATA_SOURCE -> shareAmongAll(behindSluice(pool(POOL_SIZE)));
      case SPLIT_POOLS -> {
        dataSources.put(Weight.HEAVY, pool(HEAVY_POOL_SIZE));
        dataSources.put(Weight.LIGHT, pool(POOL_SIZE - HEAVY_POOL_SIZE));
      }
      case NO_LIMIT, URL -> {}
    }
  }

  /** Opens a line for each of that many threads, so that connecting is no part of a run. */
  List<Line> open(int threads, Weight weight) {
    return IntStream.range(0, threads).parallel().mapToObj(thread -> open(weight)).toList();
  }

  /** A connection by Sluice's URL to this stack's queues. It takes nothing from a pool. */
  Connection connectThroughSluice() throws SQLException {
    return connect(url.replace("jdbc:", "jdbc:sluice:"), sluiceSettings);
  }

  /** A connection of another program, which uses neither Sluice nor the pools. */
  Connection connectDirectly() throws SQLException {
    return connect(url, new Properties());
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable resource : resources) {
      resource.close();
    }
  }

  private Line open(Weight weight) {
    DataSource dataSource = dataSources.get(weight);
    if (dataSource != null) {
      return job -> {
        try (Connection connection = dataSource.getConnection()) {
          job.run(connection);
        }
      };
    }
    try {
      Connection connection = kind.usesSluice() ? connectThroughSluice() : connectDirectly();
      fillCaches(connection);
      return job -> job.run(connection);
    } catch (SQLException e) {
      throw new IllegalStateException("Could not connect to " + url, e);
    }
  }

  private Connection connect(String url, Properties more) throws SQLException {
    var properties = new Properties();
    properties.putAll(more);
    properties.setProperty("user", PostgresServer.USER);
    properties.setProperty("password", PostgresServer.PASSWORD);
    Connection connection = DriverManager.getConnection(url, properties);
    resources.push(connection);
    return connection;
  }

  private void shareAmongAll(DataSource dataSource) {
    for (Weight weight : Weight.values()) {
      dataSources.put(weight, dataSource);
    }
  }

  private DataSource behindSluice(DataSource pool) throws SQLException {
    DataSource dataSource = new SluiceDataSource(pool, sluiceSettings);
    if (dataSource instanceof AutoCloseable closeable) {
      resources.push(closeable);
    }
    dataSource.getConnection().close();
    return dataSource;
  }

  /** Returns a pool that has made all its connections. */
  private DataSource pool(int size) throws SQLException {
    var pool = new HikariDataSource();
    resources.push(pool);
    pool.setJdbcUrl(url);
    pool.setUsername(PostgresServer.USER);
    pool.setPassword(PostgresServer.PASSWORD);
    pool.setMaximumPoolSize(size);
    List<Connection> all = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      all.add(pool.getConnection());
    }
    for (Connection connection : all) {
      fillCaches(connection);
      connection.close();
    }
    pool.getHikariConfigMXBean().setConnectionTimeout(settings.poolTimeout().toMillis());
    return pool;
  }

  /**
   * A backend's first statement reads the catalog. This one bypasses Sluice, to teach it nothing.
   */
  private static void fillCaches(Connection connection) throws SQLException {
    Connection real = connection.unwrap(PgConnection.class);
    Shop.lookUp(real);
    Shop.execute(real, Deadlines.sql(0), 1);
  }
}
