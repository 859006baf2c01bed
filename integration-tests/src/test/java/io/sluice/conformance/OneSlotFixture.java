package io.sluice.conformance;

import io.sluice.testing.QueueFixture;
import io.sluice.testing.Vendor;
import io.sluice.testing.Vendor.Shop;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that use one connection to a vendor's database, behind a queue of one slot. */
abstract class OneSlotFixture {
  @TempDir Path folder;
  Shop shop;
  QueueFixture queues;
  Connection connection;
  Statement statement;

  final void connect(Vendor vendor) throws Exception {
    connect(vendor, "");
  }

  /** Connects under a policy that starts with the given rules, each followed by a comma. */
  final void connect(Vendor vendor, String rules) throws Exception {
    shop = vendor.newShop(folder);
    queues = new QueueFixture(folder, QueueFixture.oneSlot(rules));
    connection = queues.connect(shop);
    statement = connection.createStatement();
  }

  @AfterEach
  final void close() throws SQLException {
    if (connection != null) {
      connection.close();
      queues.close();
    }
  }
}
