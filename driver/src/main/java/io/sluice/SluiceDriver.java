package io.sluice;

import io.sluice.internal.jdbc.Connector;
import io.sluice.internal.runtime.SluiceRuntime;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverAction;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:sluice:<rest>}. It opens {@code jdbc:<rest>} with the real driver, and
 * makes that connection's statements wait their turn.
 */
public final class SluiceDriver implements Driver {
  static {
    try {
      // A container deregisters the driver before it unloads it, and no thread may outlive that.
      DriverManager.registerDriver(new SluiceDriver(), new CloseRuntime());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** For tools that load a driver by its name. {@link DriverManager} finds it by itself. */
  public SluiceDriver() {}

  @Override
  public @Nullable Connection connect(@Nullable String url, @Nullable Properties info)
      throws SQLException {
    return url != null && acceptsURL(url) ? Connector.connect(Connector.realUrl(url), info) : null;
  }

  @Override
  public boolean acceptsURL(@Nullable String url) {
    return url != null && Connector.hasPrefix(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties info) {
    return Connector.propertyInfo(
        url != null && acceptsURL(url) ? Connector.realUrl(url) : "", info);
  }

  @Override
  public int getMajorVersion() {
    return 0;
  }

  @Override
  public int getMinorVersion() {
    return 1;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("io.sluice");
  }

  /** This is no lambda, since every JVM with the jar on its class path loads the driver. */
  private static final class CloseRuntime implements DriverAction {
    @Override
    public void deregister() {
      SluiceRuntime.get().close();
    }
  }
}
