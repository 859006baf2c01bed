package io.sluice.internal.support;

/** Sluice's log. Starting the logging system is slow, so it is left until there is a line. */
public final class Log {
  private static final String NAME = "io.sluice";

  private Log() {}

  public static void debug(String message, Throwable cause) {
    System.getLogger(NAME).log(System.Logger.Level.DEBUG, message, cause);
  }

  public static void info(String message) {
    System.getLogger(NAME).log(System.Logger.Level.INFO, message);
  }

  public static void warn(String message) {
    System.getLogger(NAME).log(System.Logger.Level.WARNING, message);
  }

  public static void error(String message, Throwable cause) {
    System.getLogger(NAME).log(System.Logger.Level.ERROR, message, cause);
  }
}
