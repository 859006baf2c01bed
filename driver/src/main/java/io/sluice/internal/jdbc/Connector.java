package io.sluice.internal.jdbc;

import io.sluice.internal.admin.metrics.BeanRegistry;
import io.sluice.internal.config.Hints;
import io.sluice.internal.config.Setting;
import io.sluice.internal.config.Settings;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.SluiceRuntime;
import io.sluice.internal.sql.lex.Dialect;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Opens connections. All that can be wrong with the settings is found before the database is. */
public final class Connector {
  public static final String PREFIX = "jdbc:sluice:";

  private Connector() {}

  /** Holds the runtime, so that nothing starts until the first connection asks for an engine. */
  private static final class Started {
    private static final SluiceRuntime RUNTIME = SluiceRuntime.get();

    static {
      // A trimmed Java runtime may have no JMX.
      if (ModuleLayer.boot().findModule("java.management").isPresent()) {
        BeanRegistry.install(RUNTIME);
      }
    }
  }

  static Engine engine(Settings settings) throws Refusal {
    return Started.RUNTIME.engine(settings);
  }

  public static boolean hasPrefix(String url) {
    return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /** Whether this thread is asking drivers if they are the real one. */
  public static boolean isSeekingRealDriver() {
    return RealDrivers.isSeeking();
  }

  /** Also takes the prefix put before a whole URL, as in {@code jdbc:sluice:jdbc:h2:mem:}. */
  public static String realUrl(String url) {
    String rest = url.substring(PREFIX.length());
    return rest.startsWith("jdbc:") ? rest : "jdbc:" + rest;
  }

  /** Connects to the real driver's URL, which still has Sluice's settings in it. */
  public static Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    try {
      if (hasPrefix(url)) {
        throw new Refusal(Reason.INVALID_CONFIG, "the URL names sluice twice. Remove one.");
      }
      Settings settings = new Settings(url, properties);
      Hints defaults = settings.defaults();
      Driver driver = RealDrivers.find(settings.realUrl(), settings.get(Setting.DRIVER));
      Engine engine = engine(settings);
      String user = settings.user();
      Connection real = driver.connect(settings.realUrl(), settings.realProperties());
      if (real == null) {
        throw new Refusal(
            Reason.INVALID_CONFIG,
            "%s does not accept this \"jdbc:%s:\" URL. Correct the URL or sluice.driver."
                .formatted(driver.getClass().getName(), RealDrivers.scheme(url)));
      }
      try {
        Dialect dialect = Dialect.of(settings.realUrl());
        user = user == null || user.isEmpty() ? databaseUser(real, dialect) : user;
        return new SluiceConnection(
            real, new Caller(engine, dialect, user, defaults), settings.ours());
      } catch (SQLException | RuntimeException | Error e) {
        try (real) {
          throw e;
        }
      }
    } catch (Refusal refusal) {
      throw Refusals.toSql(refusal);
    }
  }

  static String databaseUser(Connection real, Dialect dialect) throws SQLException {
    String user;
    try {
      user = real.getMetaData().getUserName();
    } catch (SQLFeatureNotSupportedException e) {
      return "";
    }
    if (user == null) {
      return "";
    }
    int host = dialect == Dialect.MYSQL ? user.lastIndexOf('@') : -1;
    return host < 0 ? user : user.substring(0, host);
  }

  /** Sluice's settings, then the real driver's where the URL already says which that is. */
  public static DriverPropertyInfo[] propertyInfo(String url, @Nullable Properties properties) {
    List<DriverPropertyInfo> all = new ArrayList<>();
    for (Setting setting : Setting.values()) {
      String value = properties == null ? null : properties.getProperty(setting.key());
      DriverPropertyInfo info = new DriverPropertyInfo(setting.key(), value);
      info.description = setting.description();
      all.add(info);
    }
    try {
      Settings settings = new Settings(url, properties);
      DriverPropertyInfo[] drivers =
          RealDrivers.find(settings.realUrl(), settings.get(Setting.DRIVER))
              .getPropertyInfo(settings.realUrl(), settings.realProperties());
      if (drivers != null) {
        Collections.addAll(all, drivers);
      }
    } catch (Refusal | SQLException e) {
      // Tools ask while the user is still typing. Connecting will name the fault.
    }
    return all.toArray(new DriverPropertyInfo[0]);
  }
}
