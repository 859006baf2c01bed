package io.sluice.clients;

import io.sluice.Sluice;
import io.sluice.SluiceDataSource;
import io.sluice.SluiceListener;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.h2.jdbcx.JdbcDataSource;

/**
 * An application for {@link AppServer}, which calls it only through the JDK's interfaces. It keeps
 * one connection open, as a pool does, and answers a statement with its rows as text.
 */
public final class WebApp implements UnaryOperator<String>, AutoCloseable {
  /** The request that makes it use as many of Sluice's features as it can. */
  static final String EXERCISE = "exercise";

  /** The request that makes it connect once to each of many databases. */
  static final String VISIT_TENANTS = "visit tenants";

  private static final String QUERY = "SELECT x FROM system_range(1, 2)";
  private static final String DRY_RUN =
      """
      {"queues": {"q": {"maxConcurrent": 1}}, "rules": [{"deny": "No"}],
       "organization": {"enforce": false}}""";

  private final Properties settings;
  private final Connection connection;

  public WebApp(Properties settings) throws Exception {
    this.settings = settings;
    Class.forName("org.h2.Driver");
    Class.forName("io.sluice.SluiceDriver");
    connection = connect();
  }

  @Override
  public String apply(String request) {
    try {
      return switch (request) {
        case EXERCISE -> exercise();
        case VISIT_TENANTS -> visitTenants();
        default -> run(connection, request);
      };
    } catch (Exception e) {
      throw new IllegalStateException(e.toString(), e);
    }
  }

  /**
   * Returns the kinds of event that its listener heard. The listener stays if Sluice is its own.
   */
  private String exercise() throws Exception {
    BlockingQueue<SluiceListener.Kind> events = new LinkedBlockingQueue<>();
    SluiceListener listener = event -> events.add(event.kind());
    Sluice.addListener(listener);
    List<SluiceListener.Kind> heard = new ArrayList<>();

    run(connection, "SLUICE PAUSE QUEUE q");
    FutureTask<String> waiter;
    try (var scope = Sluice.scope().partition("acme").tag("team", "web").open();
        Connection other = connect()) {
      waiter = new FutureTask<>(scope.wrap(() -> run(other, QUERY)));
      new Thread(waiter).start();
      awaitEvent(events, SluiceListener.Kind.QUEUED, heard);
      run(connection, "SLUICE SHOW QUERIES");
      run(connection, "SLUICE RESUME QUEUE q");
      waiter.get();
    }

    try (Connection dry = DriverManager.getConnection("jdbc:sluice:h2:mem:", dryRun())) {
      run(dry, QUERY);
      awaitEvent(events, SluiceListener.Kind.WOULD_REFUSE, heard);
      run(dry, "SLUICE SHOW DRY_RUN");
    }
    for (String what : List.of("QUEUES", "POLICY", "EFFECTIVE_PROJECT_OPTIONS")) {
      run(connection, "SLUICE SHOW " + what);
    }
    run(connection, "SLUICE EXPLAIN " + QUERY);
    run(connection, "SLUICE RESET ALL");
    try (Connection borrowed = dataSource().getConnection()) {
      run(borrowed, QUERY);
    }

    if (Sluice.class.getClassLoader() != WebApp.class.getClassLoader()) {
      Sluice.removeListener(listener);
    }
    return heard.toString();
  }

  private static String visitTenants() throws SQLException {
    for (int i = 0; i < 200; i++) {
      DriverManager.getConnection("jdbc:sluice:h2:mem:tenant" + i).close();
    }
    return "";
  }

  private static Properties dryRun() {
    Properties settings = new Properties();
    settings.setProperty("sluice.config", DRY_RUN);
    return settings;
  }

  private static void awaitEvent(
      BlockingQueue<SluiceListener.Kind> events,
      SluiceListener.Kind wanted,
      List<SluiceListener.Kind> heard)
      throws InterruptedException {
    SluiceListener.Kind kind;
    do {
      kind = events.poll(20, TimeUnit.SECONDS);
    } while (kind != wanted && kind != null);
    heard.add(kind);
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sluice:h2:mem:shop", settings);
  }

  private SluiceDataSource dataSource() {
    JdbcDataSource pool = new JdbcDataSource();
    pool.setURL("jdbc:h2:mem:shop");
    pool.setUser(settings.getProperty("user", ""));
    return new SluiceDataSource(pool, settings);
  }

  private static String run(Connection connection, String sql) throws SQLException {
    StringBuilder text = new StringBuilder();
    try (Statement statement = connection.createStatement()) {
      ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
      while (rows != null && rows.next()) {
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          text.append(rows.getMetaData().getColumnLabel(i)).append('=');
          text.append(rows.getString(i)).append(' ');
        }
      }
    }
    return text.toString();
  }

  /** Deregisters the drivers that came with the application, as Tomcat does. */
  @Override
  public void close() throws SQLException {
    connection.close();
    for (Driver driver : DriverManager.drivers().toList()) {
      if (driver.getClass().getClassLoader() == WebApp.class.getClassLoader()) {
        DriverManager.deregisterDriver(driver);
      }
    }
  }
}
