package io.sluice.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.SluiceDataSource;
import io.sluice.testing.EntryPoint;
import io.sluice.testing.QueueFixture;
import io.sluice.testing.Vendor;
import io.sluice.testing.Vendor.Shop;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * The base of tests that use one connection to a vendor's database, behind a queue of one slot. It
 * holds all that they may expect to differ between the URL and the data source.
 */
abstract class OneSlotFixture {
  @TempDir Path folder;
  Shop shop;
  QueueFixture queues;
  Connection connection;
  Statement statement;

  // These two are null with the URL.
  private HikariDataSource pool;
  private SluiceDataSource source;

  /** Connects under a policy that starts with the given rules, each followed by a comma. */
  final void connect(EntryPoint entry, Vendor vendor, String rules) throws Exception {
    shop = vendor.newShop(folder);
    queues = new QueueFixture(folder, QueueFixture.oneSlot(rules));
    if (entry == EntryPoint.DATA_SOURCE) {
      pool = shop.pool(shop.url(), 2);
      source = new SluiceDataSource(pool, queues.settings());
    }
    connection = newConnection();
    statement = connection.createStatement();
  }

  final Connection newConnection() throws SQLException {
    return source == null ? queues.connect(shop) : source.getConnection();
  }

  /**
   * The data source keeps the slot until the close, so its caller goes on with a new connection.
   */
  final void assertSlotIsFreed() throws SQLException {
    if (source != null) {
      assertThat(queues.running()).isOne();
      boolean autoCommit = connection.getAutoCommit();
      connection.close();
      connection = newConnection();
      connection.setAutoCommit(autoCommit);
      statement = connection.createStatement();
    }
    assertThat(queues.running()).isZero();
  }

  /** Preparing a statement waits for the slot with the data source, and only there. */
  final <T> T preparing(Callable<T> work) throws Exception {
    return source == null ? work.call() : queues.waitsThenRuns(work);
  }

  /** Executing a prepared statement waits for the slot with the URL, and only there. */
  final <T> T executing(Callable<T> work) throws Exception {
    return source == null ? queues.waitsThenRuns(work) : work.call();
  }

  @AfterEach
  final void close() throws SQLException {
    if (connection != null) {
      try (HikariDataSource closedLast = pool;
          QueueFixture checked = queues;
          SluiceDataSource closed = source) {
        connection.close();
        assertThat(pool == null ? 0 : pool.getHikariPoolMXBean().getActiveConnections()).isZero();
      }
    }
  }
}
