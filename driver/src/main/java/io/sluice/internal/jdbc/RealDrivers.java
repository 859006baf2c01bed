package io.sluice.internal.jdbc;

import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.support.Spelling;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the driver that Sluice stands in front of. */
final class RealDrivers {
  private static final Map<String, String> ARTIFACTS =
      Map.of(
          "postgresql", "org.postgresql:postgresql",
          "mysql", "com.mysql:mysql-connector-j",
          "mariadb", "org.mariadb.jdbc:mariadb-java-client",
          "sqlserver", "com.microsoft.sqlserver:mssql-jdbc",
          "oracle", "com.oracle.database.jdbc:ojdbc17",
          "h2", "com.h2database:h2",
          "sqlite", "org.xerial:sqlite-jdbc",
          "duckdb", "org.duckdb:duckdb_jdbc");

  /** A broken entry makes a service loader throw, and it promises no progress after that. */
  private static final int MAX_BROKEN_PROVIDERS = 100;

  private static final ThreadLocal<@Nullable Boolean> SEEKING = new ThreadLocal<>();

  private RealDrivers() {}

  static boolean isSeeking() {
    return SEEKING.get() != null;
  }

  static Driver find(String url, @Nullable String className) throws Refusal {
    if (className != null) {
      return named(className);
    }
    SEEKING.set(true);
    try {
      return DriverManager.getDriver(url);
    } catch (SQLException notRegistered) {
      // DriverManager hides the drivers that a plug-in's class loader holds.
      for (ClassLoader loader : loaders()) {
        Driver driver = provided(url, loader);
        if (driver != null) {
          return driver;
        }
      }
    } finally {
      SEEKING.remove();
    }
    String artifact = ARTIFACTS.get(scheme(url).toLowerCase(Locale.ROOT));
    throw new Refusal(
        Reason.INVALID_CONFIG,
        "no driver accepts this "
            + Spelling.quote("jdbc:" + scheme(url) + ":")
            + " URL. Check the URL, and put the database's own driver"
            + (artifact == null ? "" : " (" + artifact + ")")
            + " beside sluice-jdbc.jar or name its class in sluice.driver.");
  }

  /** The vendor's word, and nothing after it that could be a password. */
  static String scheme(String url) {
    int start = Math.min(url.length(), "jdbc:".length());
    int end = start;
    while (end < url.length()
        && (Character.isLetterOrDigit(url.charAt(end)) || url.charAt(end) == '-')) {
      end++;
    }
    return url.substring(start, end);
  }

  private static @Nullable Driver provided(String url, ClassLoader loader) {
    Iterator<Driver> drivers = ServiceLoader.load(Driver.class, loader).iterator();
    int broken = 0;
    while (broken < MAX_BROKEN_PROVIDERS) {
      try {
        if (!drivers.hasNext()) {
          break;
        }
        Driver driver = drivers.next();
        if (driver.acceptsURL(url)) {
          return driver;
        }
      } catch (ServiceConfigurationError | LinkageError | SQLException e) {
        broken++;
      }
    }
    return null;
  }

  private static Driver named(String className) throws Refusal {
    String problem = "is not on the class path";
    for (ClassLoader loader : loaders()) {
      try {
        Class<?> type = Class.forName(className, false, loader);
        if (Driver.class.isAssignableFrom(type) && !type.getPackageName().equals("io.sluice")) {
          return type.asSubclass(Driver.class).getDeclaredConstructor().newInstance();
        }
        problem = "is not a database's JDBC driver";
      } catch (ClassNotFoundException e) {
        // The next loader may have it.
      } catch (ReflectiveOperationException | LinkageError e) {
        problem = "can't be loaded (" + e + ")";
      }
    }
    throw new Refusal(
        Reason.INVALID_CONFIG,
        "sluice.driver names "
            + Spelling.quote(className)
            + ", which "
            + problem
            + ". Correct the name, or put the driver's jar beside sluice-jdbc.jar.");
  }

  private static List<ClassLoader> loaders() {
    List<ClassLoader> loaders = new ArrayList<>(List.of(RealDrivers.class.getClassLoader()));
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    if (context != null && !loaders.contains(context)) {
      loaders.add(context);
    }
    return loaders;
  }
}
