package io.sluice.governing;

import static io.sluice.governing.Outcomes.await;
import static io.sluice.governing.Outcomes.get;
import static io.sluice.testing.QueueFixture.result;
import static io.sluice.testing.QueueFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.Scope;
import io.sluice.Sluice;
import io.sluice.SluiceDataSource;
import io.sluice.testing.EntryPoint;
import io.sluice.testing.Vendor;
import io.sluice.testing.Vendor.Shop;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an application with no policy and no tags can count on, on PostgreSQL. */
@Timeout(180)
class NoPolicyIT {
  private static final String ENDLESS = Database.POSTGRESQL.endless;

  private final List<HikariDataSource> pools = new ArrayList<>();
  private Shop shop;

  /** Takes no slot, and so doesn't count as a direct connection in use. */
  private Connection observer;

  /** Not through Sluice. */
  private Connection otherProgram;

  @BeforeEach
  void open(@TempDir Path folder) throws Exception {
    shop = Vendor.POSTGRESQL.newShop(folder);
    observer = connect();
    otherProgram = shop.connect();
    run(otherProgram, "CREATE TABLE note AS SELECT 'x' AS text");
  }

  @AfterEach
  void close() throws Exception {
    try (Connection closed = observer) {
      otherProgram.close();
      await("the queues are empty", () -> Queues.areEmpty(observer));
    } finally {
      pools.forEach(HikariDataSource::close);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anUnrelatedReadPassesStatementsThatWaitForALock(EntryPoint entry) throws Exception {
    // A pool in front of the URL would be emptied before Sluice saw the read.
    Callable<Connection> source =
        entry == EntryPoint.URL ? this::connect : pool(entry, 20)::getConnection;
    int inDatabase = entry == EntryPoint.URL ? 40 : 19;
    lockItems();
    List<Future<Integer>> blocked = countItems(source, 40);
    awaitBlocked(inDatabase);
    await("the rest are queued", () -> shown("waiting") == 40 - inDatabase);

    assertThat(get(start(() -> count(source, "note")))).isEqualTo(1);

    assertThat(blocked).noneMatch(Future::isDone);
    otherProgram.commit();
    assertAllCounted(blocked);
  }

  @ParameterizedTest
  @EnumSource
  void aBurstOfThreadsIsServedInFull(EntryPoint entry) throws Exception {
    DataSource source = pool(entry, 10);
    boolean virtual = Runtime.version().feature() >= 21;
    int size = virtual ? 5000 : 1500;
    ExecutorService threads =
        virtual
            ? (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
            : Executors.newCachedThreadPool();
    var arrived = new CountDownLatch(size);
    Callable<Integer> query =
        () -> {
          arrived.countDown();
          return count(source::getConnection, "item");
        };
    try {
      // The lock makes them all wait at once, however slowly the threads start.
      lockItems();
      List<Future<Integer>> burst =
          Stream.generate(() -> threads.submit(query)).limit(size).toList();
      arrived.await();
      if (entry == EntryPoint.DATA_SOURCE) {
        await("all are queued", () -> shown("running") + shown("waiting") == size);
      }
      otherProgram.commit();
      assertAllCounted(burst);
    } finally {
      threads.shutdownNow();
    }
  }

  @ParameterizedTest
  @CsvSource({"URL, true", "URL, false", "DATA_SOURCE, true", "DATA_SOURCE, false"})
  void aScopesTimeoutEndsItsStatementsButNotItsTransaction(EntryPoint entry, boolean commit)
      throws Exception {
    try (Connection connection = pool(entry, 10).getConnection()) {
      connection.setAutoCommit(false);
      run(connection, "INSERT INTO note VALUES ('y')");
      run(connection, "SAVEPOINT written");
      try (Scope scope = Sluice.scope().timeout(Duration.ofSeconds(1)).open()) {
        assertRefused(connection, ENDLESS, "RUN_TIMEOUT");
        assertRefused(connection, "SELECT * FROM item", "QUEUE_TIMEOUT");
        if (commit) {
          // PostgreSQL aborts the transaction of a cancelled statement.
          run(connection, "ROLLBACK TO SAVEPOINT written");
          connection.commit();
        } else {
          connection.rollback();
        }
      }
      assertThat(Shop.count(connection, "note")).isEqualTo(commit ? 2 : 1);
    }
    assertThat(shop.count("note")).isEqualTo(commit ? 2 : 1);
  }

  @ParameterizedTest
  @EnumSource
  void aCommentsTimeoutEndsOnlyItsOwnStatement(EntryPoint entry) throws Exception {
    try (Connection connection = pool(entry, 10).getConnection()) {
      assertThat(Shop.count(connection, "item")).isEqualTo(3);
      assertRefused(connection, "/* sluice.timeout='1s' */ " + ENDLESS, "RUN_TIMEOUT");
      for (String bad : List.of("soon", "2", "0s", "-1s", "")) {
        assertRefused(
            connection, "/* sluice.timeout='" + bad + "' */ " + ENDLESS, "QUERY_REJECTED");
      }
      assertThat(Shop.count(connection, "item")).isEqualTo(3);
    }
  }

  @Test
  void thePoolsSizeIsTheLimit() throws Exception {
    DataSource source = pool(EntryPoint.DATA_SOURCE, 10);
    lockItems();
    List<Future<Integer>> blocked = countItems(source::getConnection, 15);
    awaitBlocked(10);
    await("the rest are queued", () -> shown("waiting") == 5);

    assertThat(shown("max_concurrent")).isEqualTo(10);

    otherProgram.commit();
    assertAllCounted(blocked);
  }

  @ParameterizedTest(name = "a second pool: {0}")
  @ValueSource(booleans = {true, false})
  void besideOtherConnectionsNobodyIsHeldToOnePoolsSize(boolean secondPool) throws Exception {
    DataSource first = pool(EntryPoint.DATA_SOURCE, 10);
    Callable<Connection> second =
        secondPool ? pool(EntryPoint.DATA_SOURCE, 10)::getConnection : this::connect;
    lockItems();
    List<Future<Integer>> blocked = new ArrayList<>(countItems(first::getConnection, 10));
    awaitBlocked(10);

    blocked.addAll(countItems(second, 10));
    awaitBlocked(20);

    assertThat(shown("running")).as("they are in the same queue").isEqualTo(20);
    assertThat(shown("max_concurrent")).isGreaterThanOrEqualTo(20);
    otherProgram.commit();
    assertAllCounted(blocked);
  }

  private String sluiceUrl() {
    return shop.url().replace("jdbc:", "jdbc:sluice:");
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(sluiceUrl(), shop.login());
  }

  private DataSource pool(EntryPoint entry, int size) {
    HikariDataSource pool = shop.pool(entry == EntryPoint.URL ? sluiceUrl() : shop.url(), size);
    pool.setConnectionTimeout(Duration.ofMinutes(2).toMillis());
    pools.add(pool);
    return entry == EntryPoint.URL ? pool : new SluiceDataSource(pool, new Properties());
  }

  private long shown(String column) throws SQLException {
    return Queues.sum(observer, queue -> true, column);
  }

  private void lockItems() throws SQLException {
    otherProgram.setAutoCommit(false);
    run(otherProgram, "LOCK TABLE item");
  }

  private void awaitBlocked(int statements) throws Exception {
    String waitingLocks = "pg_locks WHERE relation = 'item'::regclass AND NOT granted";
    await(
        statements + " statements wait for the lock",
        () -> Shop.count(otherProgram, waitingLocks) == statements);
  }

  private static List<Future<Integer>> countItems(Callable<Connection> source, int threads) {
    return Stream.generate(() -> start(() -> count(source, "item"))).limit(threads).toList();
  }

  private static void assertAllCounted(List<Future<Integer>> counts) throws Exception {
    for (Future<Integer> count : counts) {
      assertThat(result(count)).isEqualTo(3);
    }
  }

  private static int count(Callable<Connection> source, String table) throws Exception {
    try (Connection connection = source.call()) {
      return Shop.count(connection, table);
    }
  }

  private static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void assertRefused(Connection connection, String sql, String reason) {
    assertThatThrownBy(() -> run(connection, sql))
        .isInstanceOf(SQLException.class)
        .hasMessageStartingWith(reason + ": ");
  }
}
