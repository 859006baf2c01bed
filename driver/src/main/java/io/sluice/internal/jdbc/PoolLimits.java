package io.sluice.internal.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.sluice.internal.support.Nanos;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A pool's configuration, read from its public getters, since JDBC has no way to ask for it.
 *
 * @param size the most connections, {@link Integer#MAX_VALUE} for no limit, or 0 if unknown
 * @param timeout the nanoseconds for which the pool lets a caller wait
 */
record PoolLimits(int size, long timeout) {
  private static final PoolLimits UNKNOWN = new PoolLimits(0, SECONDS.toNanos(30));

  /** An unknown pool is taken to have the commonest default size. */
  private static final int USUAL_SIZE = 10;

  /**
   * @param type what to unwrap a data source to, if it lacks the getters itself
   * @param shortest the lowest timeout that doesn't mean to wait for ever
   */
  private record Kind(String type, String size, String timeout, TimeUnit unit, int shortest) {}

  private static final String AGROAL = "getConfiguration.connectionPoolConfiguration.";
  private static final List<Kind> KINDS =
      List.of(
          new Kind(
              "com.zaxxer.hikari.HikariDataSource",
              "getMaximumPoolSize",
              "getConnectionTimeout",
              MILLISECONDS,
              1),
          new Kind(
              "org.apache.commons.dbcp2.BasicDataSource",
              "getMaxTotal",
              "getMaxWaitMillis",
              MILLISECONDS,
              0),
          new Kind(
              "org.apache.tomcat.dbcp.dbcp2.BasicDataSource",
              "getMaxTotal",
              "getMaxWaitDuration",
              MILLISECONDS,
              0),
          new Kind(
              "org.apache.tomcat.jdbc.pool.DataSource",
              "getMaxActive",
              "getMaxWait",
              MILLISECONDS,
              1),
          new Kind(
              "com.alibaba.druid.pool.DruidDataSource",
              "getMaxActive",
              "getMaxWait",
              MILLISECONDS,
              1),
          new Kind(
              "com.mchange.v2.c3p0.ComboPooledDataSource",
              "getMaxPoolSize",
              "getCheckoutTimeout",
              MILLISECONDS,
              1),
          new Kind(
              "io.agroal.api.AgroalDataSource",
              AGROAL + "maxSize",
              AGROAL + "acquisitionTimeout",
              MILLISECONDS,
              1),
          new Kind(
              "oracle.ucp.jdbc.PoolDataSource",
              "getMaxPoolSize",
              "getConnectionWaitTimeout",
              SECONDS,
              0),
          new Kind(
              "org.h2.jdbcx.JdbcConnectionPool",
              "getMaxConnections",
              "getLoginTimeout",
              SECONDS,
              1));

  static PoolLimits of(DataSource pool) {
    return Stream.concat(
            KINDS.stream().map(kind -> read(pool, kind)),
            KINDS.stream().map(kind -> readInside(pool, kind)))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(UNKNOWN);
  }

  /** Returns how many statements may wait while they hold one of the pool's connections. */
  int mostWaitingHolders() {
    return (size == 0 ? USUAL_SIZE : size) / 2;
  }

  private static @Nullable PoolLimits readInside(DataSource wrapper, Kind kind) {
    for (ClassLoader loader :
        new ClassLoader[] {
          wrapper.getClass().getClassLoader(), Thread.currentThread().getContextClassLoader()
        }) {
      try {
        return read(wrapper.unwrap(Class.forName(kind.type, false, loader)), kind);
      } catch (ClassNotFoundException | SQLException | RuntimeException | LinkageError e) {
        // This loader has no such pool, or it is not the one inside.
      }
    }
    return null;
  }

  private static @Nullable PoolLimits read(Object pool, Kind kind) {
    try {
      int size = ((Number) call(pool, kind.size)).intValue();
      Object wait = call(pool, kind.timeout);
      long timeout =
          wait instanceof Duration duration
              ? kind.unit.convert(duration)
              : ((Number) wait).longValue();
      return new PoolLimits(
          size > 0 ? size : Integer.MAX_VALUE,
          timeout < kind.shortest
              ? Nanos.FOREVER
              : Math.min(Nanos.FOREVER, kind.unit.toNanos(timeout)));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError otherKind) {
      return null;
    }
  }

  private static Object call(Object target, String getters) throws ReflectiveOperationException {
    Object value = target;
    for (String name : getters.split("\\.", -1)) {
      Method getter = value.getClass().getMethod(name);
      // Agroal implements its public interfaces with classes that are not public.
      getter.trySetAccessible();
      value = getter.invoke(value);
    }
    return value;
  }
}
