package io.sluice.internal.support;

import java.lang.System.Logger.Level;

/** Sluice's log. Starting the logging system is slow, so it is left until there is a line. */
public final class Log {
  private Log() {}

  public static void info(String message) {
    System.getLogger("io.sluice").log(Level.INFO, message);
  }

  public static void warn(String message) {
    System.getLogger("io.sluice").log(Level.WARNING, message);
  }

  public static void error(String message, Throwable cause) {
    System.getLogger("io.sluice").log(Level.ERROR, message, cause);
  }
}
