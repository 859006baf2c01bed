package io.sluice.cli;

import io.sluice.internal.store.StoreException;
import java.io.Console;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that name a set of queues in a store. None takes a password, because other users
 * could read it in the process list.
 */
final class StoreOptions {
  /** The SQLStates with which pgjdbc reports a missing or a wrong password. */
  private static final Set<String> PASSWORD_NEEDED = Set.of("08004", "28P01");

  interface Opener<T> {
    T open(String url, @Nullable String user, @Nullable String password, String name)
        throws StoreException;
  }

  @Option(
      names = "--store",
      paramLabel = "URL",
      description = "The store's JDBC URL, as in sluice.store.")
  private @Nullable String url;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The set of queues, as in sluice.name.")
  private @Nullable String name;

  @Option(
      names = "--store-user",
      paramLabel = "USER",
      description =
          "Default: SLUICE_STORE_USER. The password is SLUICE_STORE_PASSWORD, or is asked for.")
  private @Nullable String user = System.getenv("SLUICE_STORE_USER");

  boolean hasUrl() {
    return url != null;
  }

  @Nullable String name() {
    return name;
  }

  /** Runs the opener, and asks for a password and tries again if the server wants one. */
  @SuppressWarnings("SystemConsoleNull") // It is null before JDK 22, and again from 25.
  <T> T open(Opener<T> opener) throws StoreException {
    if (url == null || name == null || name.isBlank()) {
      throw new UsageException("give both --store and --name");
    }
    // The driver strips its settings too.
    String set = name.strip();
    String password = System.getenv("SLUICE_STORE_PASSWORD");
    try {
      return opener.open(url, user, password, set);
    } catch (StoreException e) {
      if (password != null || !needsPassword(e)) {
        throw e;
      }
      Console console = System.console();
      char[] typed = console == null ? null : console.readPassword("Password for the store: ");
      if (typed == null) {
        throw new StoreException(e.getMessage() + "\nSet SLUICE_STORE_PASSWORD.", e);
      }
      return opener.open(url, user, new String(typed), set);
    }
  }

  /** Replaces the driver's setting names in a message with the command line's options. */
  static String withOptionNames(String message) {
    return message
        .replace("sluice.storeUser", "--store-user")
        .replace("sluice.storePassword", "SLUICE_STORE_PASSWORD")
        .replace("sluice.store", "--store");
  }

  private static boolean needsPassword(StoreException failure) {
    return failure.getCause() instanceof SQLException cause
        && PASSWORD_NEEDED.contains(String.valueOf(cause.getSQLState()));
  }
}
