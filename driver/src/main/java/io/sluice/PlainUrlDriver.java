package io.sluice;

import io.sluice.internal.jdbc.Connector;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * {@link SluiceDriver} for the database's own URL, such as {@code jdbc:postgresql://db/shop}. It is
 * for tools that choose their dialect by the URL or write the URL themselves: Spark, Flyway,
 * DBeaver. It never registers with {@link DriverManager}, so it is used only where it is named.
 */
public final class PlainUrlDriver implements Driver {
  private final SluiceDriver driver = new SluiceDriver();

  /** For tools that load a driver by its name. */
  public PlainUrlDriver() {}

  @Override
  public @Nullable Connection connect(@Nullable String url, @Nullable Properties info)
      throws SQLException {
    return acceptsURL(url) ? driver.connect(prefixed(url), info) : null;
  }

  @Override
  public boolean acceptsURL(@Nullable String url) {
    // Spark registers a wrapper of this class, which must not be taken for the real driver.
    return url != null && url.startsWith("jdbc:") && !Connector.isSeekingRealDriver();
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties info) {
    return driver.getPropertyInfo(prefixed(url), info);
  }

  @Override
  public int getMajorVersion() {
    return driver.getMajorVersion();
  }

  @Override
  public int getMinorVersion() {
    return driver.getMinorVersion();
  }

  @Override
  public boolean jdbcCompliant() {
    return driver.jdbcCompliant();
  }

  @Override
  public Logger getParentLogger() {
    return driver.getParentLogger();
  }

  private @Nullable String prefixed(@Nullable String url) {
    return url == null || driver.acceptsURL(url) ? url : Connector.PREFIX.concat(url);
  }
}
