package io.sluice.internal.jdbc;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.support.Nanos;
import java.lang.reflect.Proxy;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

/** The integration tests have the common pools themselves. */
class PoolLimitsTest {
  public interface Ucp extends DataSource {
    int getMaxPoolSize();

    int getConnectionWaitTimeout();
  }

  public interface Dbcp extends DataSource {
    int getMaxTotal();

    long getMaxWaitMillis();
  }

  public interface Tomcat extends DataSource {
    int getMaxActive();

    int getMaxWait();
  }

  @Test
  void eachPoolHasItsOwnUnitAndItsOwnWayToSayForEver() {
    assertThat(limits(Ucp.class, 8, 3).timeout()).isEqualTo(SECONDS.toNanos(3));
    assertThat(limits(Dbcp.class, 8, 0L).timeout()).isZero();
    assertThat(limits(Dbcp.class, 8, -1L).timeout()).isEqualTo(Nanos.FOREVER);
    assertThat(limits(Tomcat.class, 8, 0).timeout()).isEqualTo(Nanos.FOREVER);
    assertThat(limits(Dbcp.class, -1, 0L).size()).isEqualTo(Integer.MAX_VALUE);
  }

  @Test
  void halfOfThePoolMayWait() {
    JdbcConnectionPool pool = JdbcConnectionPool.create("jdbc:h2:mem:", "", "");
    pool.setMaxConnections(7);
    assertThat(PoolLimits.of(pool).mostWaitingHolders()).isEqualTo(3);
    pool.setMaxConnections(1);
    assertThat(PoolLimits.of(pool).mostWaitingHolders()).isZero();
  }

  @Test
  void anUnknownPoolGetsTheUsualDefaults() {
    PoolLimits limits = PoolLimits.of(new JdbcDataSource());
    assertThat(limits.size()).isZero();
    assertThat(limits.timeout()).isEqualTo(SECONDS.toNanos(30));
    assertThat(limits.mostWaitingHolders()).isEqualTo(5);
  }

  private static PoolLimits limits(Class<? extends DataSource> type, int size, Number timeout) {
    return PoolLimits.of(
        type.cast(
            Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (pool, method, arguments) ->
                    method.getName().contains("Wait") ? timeout : (Number) size)));
  }
}
