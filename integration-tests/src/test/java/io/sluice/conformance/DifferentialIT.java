package io.sluice.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.SluiceDataSource;
import io.sluice.testing.QueueFixture;
import io.sluice.testing.Vendor;
import io.sluice.testing.Vendor.Shop;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The same calls give the same results and exceptions, with Sluice and without. */
@Timeout(600)
class DifferentialIT {
  private static final int SEEDS = Integer.getInteger("seeds", 20);
  private static final int STEPS = 400;

  /** These need an execution, or list their answer in another order each time, as DuckDB does. */
  private static final String NOT_COMPARED =
      "execute.*|getUpdateCount|getMoreResults|.*Functions|getSQLKeywords";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Vendor.class)
  void theDriverCannotBeToldFromTheRealOne(Vendor vendor) throws Exception {
    Shop bare = vendor.newShop(folder);
    Shop governed = vendor.newShop(folder);
    try (QueueFixture queues = QueueFixture.ofOneSlot(folder)) {
      compare(bare::connect, () -> queues.connect(governed));
      assertThat(governed.count("item")).isEqualTo(bare.count("item"));
    }
  }

  /** Only on H2: some errors of the others make HikariCP close a connection in the background. */
  @Test
  void theDataSourceCannotBeToldFromItsPool() throws Exception {
    Shop bare = Vendor.H2.newShop(folder);
    Shop governed = Vendor.H2.newShop(folder);
    try (QueueFixture queues = QueueFixture.ofOneSlot(folder);
        HikariDataSource barePool = bare.pool(bare.url(), 1);
        HikariDataSource pool = governed.pool(governed.url(), 1)) {
      DataSource source = new SluiceDataSource(pool, queues.settings());
      compare(barePool::getConnection, source::getConnection);
      assertThat(governed.count("item")).isEqualTo(bare.count("item"));
    }
  }

  @ParameterizedTest
  @EnumSource(Vendor.class)
  void aConnectionThatHasRunNothingAnswersAsThePoolsWould(Vendor vendor) throws Exception {
    Shop shop = vendor.newShop(folder);
    try (QueueFixture queues = QueueFixture.ofOneSlot(folder);
        HikariDataSource pool = shop.pool(shop.url(), 1);
        SluiceDataSource source = new SluiceDataSource(pool, queues.settings())) {
      for (Class<?> type : List.of(Connection.class, Statement.class, DatabaseMetaData.class)) {
        for (Method getter : type.getMethods()) {
          if (getter.getParameterCount() == 0
              && (getter.getReturnType() == String.class
                  || getter.getReturnType() == int.class
                  || getter.getReturnType() == boolean.class)
              && !getter.getName().matches(NOT_COMPARED)) {
            assertThat(answer(source, getter)).as("%s", getter).isEqualTo(answer(pool, getter));
          }
        }
      }
    }
  }

  private static Object answer(DataSource source, Method getter) throws Exception {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      Class<?> type = getter.getDeclaringClass();
      return getter.invoke(
          type == Connection.class
              ? connection
              : type == Statement.class ? statement : connection.getMetaData());
    } catch (InvocationTargetException e) {
      return e.getCause().getClass();
    }
  }

  private static void compare(Callable<Connection> bare, Callable<Connection> governed)
      throws Exception {
    for (int seed = 0; seed < SEEDS; seed++) {
      List<String> expected = RandomClient.run(bare.call(), seed, STEPS);
      List<String> actual = RandomClient.run(governed.call(), seed, STEPS);
      int same = Arrays.mismatch(expected.toArray(), actual.toArray());
      if (same >= 0) {
        String before = String.join("\n", expected.subList(Math.max(0, same - 12), same));
        assertThat(actual.get(same))
            .as("seed %d, after%n%s%n", seed, before)
            .isEqualTo(expected.get(same));
      }
    }
  }
}
