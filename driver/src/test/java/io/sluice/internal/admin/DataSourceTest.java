package io.sluice.internal.admin;

import static io.sluice.internal.admin.Site.outcome;
import static io.sluice.internal.admin.Site.start;
import static io.sluice.internal.admin.Site.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.Scope;
import io.sluice.Sluice;
import io.sluice.SluiceDataSource;
import io.sluice.SpyDriver;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcConnectionPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When {@link SluiceDataSource} takes a slot and a pooled connection, as an operator sees it. */
@Timeout(120)
class DataSourceTest {
  private static final String READ = "SELECT * FROM t";
  private static final String WRITE = "DELETE FROM t WHERE v = 'none'";

  /** Writes go through one queue, and all else through another. */
  private static final String BY_SQL =
      """
      {"queues": {"q": {"maxConcurrent": 4}, "writes": {"maxConcurrent": 1, "dynamic": %s}},
       "rules": [{"statementType": "DELETE", "queues": ["writes"]}, {"queues": ["q"]}],
       "organization": {"admins": ["dba"], "idleTimeout": "1h"}}""";

  private Site site;
  private JdbcConnectionPool pool;
  private SluiceDataSource source;

  private void open(String policy) throws SQLException {
    site = new Site(policy);
    pool = JdbcConnectionPool.create("jdbc:h2:mem:" + site.name, "dba", Site.PASSWORD);
    pool.setMaxConnections(4);
    source =
        new SluiceDataSource(
            pool, SpyDriver.properties("sluice.config", policy, "sluice.name", site.name));
  }

  @AfterEach
  void nothingIsLeft() throws SQLException {
    source.close();
    assertThat(pool.getActiveConnections()).isZero();
    pool.dispose();
    site.close();
  }

  @Test
  void settingsAndEmptyTransactionsTakeNoSlotAndNoConnection() throws Exception {
    open(Site.ONE_SLOT);
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      connection.setSchema("INFORMATION_SCHEMA");
      connection.commit();
      connection.rollback();
      connection.clearWarnings();
      statement.setMaxRows(1);
      assertThat(connection.getSchema()).isEqualTo("INFORMATION_SCHEMA");
      assertThat(connection.getMetaData().getDatabaseProductName()).isEqualTo("H2");
      assertThat(connection.isWrapperFor(JdbcConnection.class)).isTrue();
      assertThat(pool.getActiveConnections()).isZero();
      assertThat(site.admin("SLUICE SHOW QUERIES")).isEmpty();

      assertThat(Site.rows(statement.executeQuery("SELECT * FROM schemata"))).hasSize(1);
      JdbcConnection real = connection.unwrap(JdbcConnection.class);
      assertThat(real.getAutoCommit()).isFalse();
      assertThat(real.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
    }
  }

  @Test
  void aSettingThatTheDriverRefusesFailsEveryStatementAndLeaksNothing() throws Exception {
    open(Site.ONE_SLOT);
    try (Connection connection = source.getConnection()) {
      connection.setSchema("NOWHERE");
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(() -> connection.prepareStatement(READ)).hasMessageContaining("NOWHERE");
        assertThat(pool.getActiveConnections()).isZero();
        assertThat(site.admin("SLUICE SHOW QUERIES")).isEmpty();
      }
    }
  }

  @Test
  void healthChecksAndCommandsPassAPausedQueue() throws Exception {
    open(Site.ONE_SLOT);
    site.admin("SLUICE PAUSE QUEUE q");
    Future<?> read = waiting(() -> run(READ));
    try (Connection connection = source.getConnection()) {
      assertThat(connection.isValid(1)).isTrue();
      assertThat(connection.prepareStatement("SLUICE SHOW QUEUES").execute()).isTrue();
      assertThat(pool.getActiveConnections()).isZero();
      assertThat(connection.prepareStatement("SELECT 1").execute()).isTrue();
      assertThat(connection.getMetaData().getSchemas().next()).isTrue();
    }
    run("SELECT 1");
    run("SLUICE RESUME QUEUE q");
    outcome(read);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SET @tenant = 7", "BEGIN"})
  void sqlThatOnlySetsTheSessionUpWaitsIfItComesFirst(String sql) throws Exception {
    open(Site.ONE_SLOT);
    Future<?> work;
    try (Connection holder = site.hold("ann")) {
      work = waiting(() -> run(sql, READ));
      assertThat(pool.getActiveConnections()).isZero();
    }
    outcome(work);
  }

  @Test
  void butNoRuleRejectsIt() throws Exception {
    open("{\"rules\": [{\"deny\": \"closed\"}], \"organization\": {\"admins\": [\"dba\"]}}");
    run("SET @tenant = 7");
    assertThatThrownBy(() -> run(READ)).hasMessageContaining("closed");
  }

  @Test
  void aDryRunCountsARejectionOnce() throws Exception {
    open(
        """
        {"rules": [{"deny": "closed"}], "organization": {"enforce": false, "admins": ["dba"]}}""");
    run(READ);
    try (Connection connection = source.getConnection()) {
      connection.prepareStatement(READ).execute();
    }
    assertThat(site.admin("SLUICE SHOW POLICY").get(0)).containsEntry("would_reject", 2L);
  }

  @Test
  void preparingAWriteDoesNotPinTheTransaction() throws Exception {
    open(BY_SQL.formatted(false));
    site.admin("SLUICE PAUSE QUEUE q");
    try (Connection connection = source.getConnection()) {
      connection.setAutoCommit(false);
      PreparedStatement write = connection.prepareStatement(WRITE);
      Future<?> read = waiting(() -> connection.createStatement().execute(READ));
      site.admin("SLUICE RESUME QUEUE q");
      outcome(read);

      write.execute();
      site.admin("SLUICE PAUSE QUEUE q");
      assertThat(connection.createStatement().execute(READ)).as("now it is pinned").isTrue();
    }
  }

  @Test
  void underAFixedLimitOnlyHalfOfThePoolWaitsWithItsConnection() throws Exception {
    open(BY_SQL.formatted(false));
    site.admin("SLUICE PAUSE QUEUE writes");
    List<Future<Boolean>> waiters = new ArrayList<>(threeThatReadAndThenWrite());
    until(() -> waiters.stream().anyMatch(Future::isDone) && site.waiters().size() == 2);
    Future<?> refused = waiters.stream().filter(Future::isDone).findAny().orElseThrow();
    waiters.removeIf(Future::isDone);

    assertThatThrownBy(() -> outcome(refused))
        .hasMessageContainingAll("QUERY_QUEUE_FULL", "half of the pool");
    Future<?> withoutConnection = waiting(() -> run(WRITE));
    assertThat(pool.getActiveConnections()).isEqualTo(2);
    run(READ);

    site.admin("SLUICE RESUME QUEUE writes");
    for (Future<?> waiter : List.of(waiters.get(0), waiters.get(1), withoutConnection)) {
      outcome(waiter);
    }
  }

  @Test
  void aDynamicLimitRefusesNoneOfThem() throws Exception {
    open(BY_SQL.formatted(true));
    site.admin("SLUICE PAUSE QUEUE writes");
    List<Future<Boolean>> waiters = threeThatReadAndThenWrite();
    until(() -> site.waiters().size() == 3);
    site.admin("SLUICE RESUME QUEUE writes");
    for (Future<?> waiter : waiters) {
      outcome(waiter);
    }
  }

  @Test
  void theScopeOfGetConnectionGivesTheDefaults() throws Exception {
    open(Site.ONE_SLOT);
    Connection connection;
    try (Scope scope = Sluice.scope().source("export").partition("acme").open()) {
      connection = source.getConnection();
    }
    try (connection) {
      outcome(start(() -> connection.createStatement().execute(READ)));
      assertThat(site.admin("SLUICE SHOW QUERIES").get(0)).containsEntry("source", "export");
      try (Scope scope = Sluice.scope().source("inner").open()) {
        connection.createStatement().execute(READ);
      }
      assertThat(site.admin("SLUICE SHOW QUERIES").get(0))
          .containsEntry("source", "inner")
          .containsEntry("partition", "acme");
    }
  }

  @Test
  void aQueryTimeoutEndsTheFirstWait() throws Exception {
    open(Site.ONE_SLOT);
    site.admin("SLUICE PAUSE QUEUE q");
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.execute(READ))
          .hasMessageContainingAll("QUEUE_TIMEOUT", "the caller's own timeout");
    }
  }

  @Test
  void closingOrAbortingTheConnectionEndsItsWait() throws Exception {
    open(Site.ONE_SLOT);
    site.admin("SLUICE PAUSE QUEUE q");
    Connection closed = source.getConnection();
    Connection aborted = source.getConnection();
    Future<?> first = waiting(() -> closed.prepareStatement(READ));
    Future<?> second = waiting(() -> aborted.prepareCall(READ));
    closed.close();
    aborted.abort(Runnable::run);

    assertThatThrownBy(() -> outcome(first)).hasMessageContaining("was closed");
    assertThatThrownBy(() -> outcome(second)).hasMessageContaining("was aborted");
    assertThat(aborted.isClosed()).isTrue();
    assertThat(closed.isValid(1)).isFalse();
    assertThatThrownBy(closed::createStatement).isInstanceOf(SQLException.class);
  }

  @Test
  void aConnectionThatIsClosedWhileThePoolIsEmptyGivesBackWhatItThenGets() throws Exception {
    open(Site.ONE_SLOT);
    pool.setMaxConnections(1);
    Connection connection = source.getConnection();
    Future<?> prepare;
    try (Connection taken = pool.getConnection()) {
      prepare = start(() -> connection.prepareStatement(READ));
      until(() -> !site.admin("SLUICE SHOW QUERIES").isEmpty());
      connection.close();
    }
    assertThatThrownBy(() -> outcome(prepare)).hasMessageContaining("closed");
  }

  @Test
  void aFirstCallThatFindsThePoolDeadIsNotRemembered() throws Exception {
    open(Site.ONE_SLOT);
    pool.setMaxConnections(1);
    pool.setLoginTimeout(1);
    try (Connection taken = pool.getConnection()) {
      for (Future<?> caller : threeThatReadAndThenWrite()) {
        assertThatThrownBy(() -> outcome(caller)).hasMessageContaining("Login timeout");
      }
    }
    run(READ);
  }

  @Test
  void closingTheDataSourceEndsItsWaitsAndLeavesThePoolOpen() throws Exception {
    open(Site.ONE_SLOT);
    try (Connection running = source.getConnection()) {
      PreparedStatement read = running.prepareStatement(READ);
      Future<?> waiter = waiting(() -> run(READ));
      source.close();

      assertThatThrownBy(() -> outcome(waiter)).hasMessageContaining("SluiceDataSource was closed");
      assertThatThrownBy(source::getConnection).hasMessageContaining("is closed");
      assertThat(read.execute()).isTrue();
    }
    pool.getConnection().close();
  }

  private List<Future<Boolean>> threeThatReadAndThenWrite() {
    return Stream.generate(() -> start(() -> run(READ, WRITE))).limit(3).toList();
  }

  /** Runs the statements on one new connection. */
  private boolean run(String... statements) throws SQLException {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
      return true;
    }
  }

  /** Starts the work on another thread, and returns once it waits. */
  private Future<?> waiting(Callable<?> work) throws Exception {
    int before = site.waiters().size();
    Future<?> future = start(work);
    until(() -> site.waiters().size() > before);
    return future;
  }
}
