package io.sluice.clients;

import static io.sluice.testing.QueueFixture.await;
import static io.sluice.testing.QueueFixture.result;
import static io.sluice.testing.QueueFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalPropertiesReader;
import io.sluice.SluiceDataSource;
import io.sluice.testing.QueueFixture;
import io.sluice.testing.Vendor;
import io.sluice.testing.Vendor.Shop;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** The data source in front of each common pool, which has two connections and a short timeout. */
@Timeout(120)
class PoolKindsIT {
  private static final int SIZE = 2;
  private static final int TIMEOUT_MILLIS = 1200;
  private static final String PATIENT = "/* sluice.source='patient' */ DELETE FROM item";

  @TempDir Path folder;
  private AutoCloseable closer = () -> {};

  @AfterEach
  void closePool() throws Exception {
    closer.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"HikariCP", "a wrapped HikariCP", "DBCP", "Tomcat", "c3p0", "Agroal"})
  void thePoolsTimeoutAndSizeBoundTheWaiters(String kind) throws Exception {
    Shop shop = Vendor.H2.newShop(folder);
    String rule = "{ \"source\": \"patient\", \"queueTimeout\": \"1h\", \"queues\": [\"only\"] },";
    try (QueueFixture queues = new QueueFixture(folder, QueueFixture.oneSlot(rule));
        SluiceDataSource source = new SluiceDataSource(open(kind, shop), queues.settings());
        Connection first = source.getConnection();
        Connection second = source.getConnection()) {
      Future<Integer> waiter;
      try (Connection holder = queues.hold()) {
        assertThatThrownBy(() -> Shop.count(first, "item"))
            .hasMessageStartingWith("QUEUE_TIMEOUT: waited 1.2 s")
            .hasMessageContaining("the pool's connection timeout");

        first.createStatement().execute("SELECT 1");
        second.createStatement().execute("SELECT 1");
        Future<Integer> one = start(() -> first.createStatement().executeUpdate(PATIENT));
        Future<Integer> other = start(() -> second.createStatement().executeUpdate(PATIENT));
        await("a refusal", () -> one.isDone() || other.isDone());
        waiter = one.isDone() ? other : one;
        assertThatThrownBy(() -> result(one.isDone() ? one : other))
            .hasMessageContainingAll("QUERY_QUEUE_FULL", "only 1 may do so");
      }
      assertThat(result(waiter)).isEqualTo(3);
    }
  }

  private DataSource open(String kind, Shop shop) throws SQLException {
    switch (kind) {
      case "DBCP" -> {
        BasicDataSource pool = new BasicDataSource();
        pool.setUrl(shop.url());
        pool.setUsername(shop.user());
        pool.setPassword(shop.password());
        pool.setMaxTotal(SIZE);
        pool.setMaxWait(Duration.ofMillis(TIMEOUT_MILLIS));
        closer = pool;
        return pool;
      }
      case "Tomcat" -> {
        var pool = new org.apache.tomcat.jdbc.pool.DataSource();
        pool.setDriverClassName("org.h2.Driver");
        pool.setUrl(shop.url());
        pool.setDbProperties(shop.login());
        pool.setInitialSize(1);
        pool.setMinIdle(1);
        pool.setMaxIdle(SIZE);
        pool.setMaxActive(SIZE);
        pool.setMaxWait(TIMEOUT_MILLIS);
        closer = pool::close;
        return pool;
      }
      case "c3p0" -> {
        ComboPooledDataSource pool = new ComboPooledDataSource();
        pool.setJdbcUrl(shop.url());
        pool.setProperties(shop.login());
        pool.setInitialPoolSize(1);
        pool.setMinPoolSize(1);
        pool.setMaxPoolSize(SIZE);
        pool.setCheckoutTimeout(TIMEOUT_MILLIS);
        closer = pool;
        return pool;
      }
      case "Agroal" -> {
        Map<String, String> settings =
            Map.of(
                "jdbcUrl", shop.url(),
                "principal", shop.user(),
                "credential", shop.password(),
                "maxSize", "" + SIZE,
                "acquisitionTimeout", Duration.ofMillis(TIMEOUT_MILLIS).toString());
        AgroalDataSource pool =
            AgroalDataSource.from(new AgroalPropertiesReader().readProperties(settings));
        closer = pool;
        return pool;
      }
      default -> {
        HikariDataSource pool = shop.pool(shop.url(), SIZE);
        pool.setConnectionTimeout(TIMEOUT_MILLIS);
        closer = pool;
        return kind.equals("HikariCP") ? pool : new DelegatingDataSource(pool);
      }
    }
  }
}
