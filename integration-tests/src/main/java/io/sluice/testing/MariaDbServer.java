package io.sluice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The one throwaway MariaDB of this JVM, on loopback. It ends with the JVM. */
public final class MariaDbServer {
  public static final String USER = "tester";
  public static final String PASSWORD = "maria-secret";

  private static final Duration START_TIMEOUT = Duration.ofMinutes(1);

  private static @Nullable MariaDbServer shared;

  private final int port = Programs.freePort();
  private final AtomicInteger databases = new AtomicInteger();

  @SuppressWarnings("unused") // Collecting it would stop the server.
  private final Cleanup cleanup;

  private MariaDbServer() throws IOException {
    Path install = program("mariadb-install-db");
    Path server = program("mariadbd");
    Path directory = Programs.scratchDirectory("sluice-mariadb");
    Path options = directory.resolve("my.cnf");
    Files.writeString(
        options,
        """
        [mysqld]
        datadir = %1$s/data
        socket = %1$s/socket
        bind-address = 127.0.0.1
        port = %2$d
        skip-name-resolve
        max-connections = 1000
        innodb-log-file-size = 4M
        innodb-flush-log-at-trx-commit = 0
        """
            .formatted(directory, port));
    Path init = directory.resolve("init.sql");
    Files.writeString(
        init, "GRANT ALL ON *.* TO '%s'@'127.0.0.1' IDENTIFIED BY '%s';".formatted(USER, PASSWORD));
    String defaults = "--defaults-file=" + options;
    Programs.run(directory, Programs.unprivileged(install, defaults, "--skip-test-db"));
    Process process =
        new ProcessBuilder(Programs.unprivileged(server, defaults, "--init-file=" + init))
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log").toFile())
            .start();
    cleanup = new Cleanup(directory, List.of("sh", "-c", "kill -9 " + process.pid()));
    long began = System.nanoTime();
    while (!answers()) {
      if (!process.isAlive() || System.nanoTime() - began > START_TIMEOUT.toNanos()) {
        throw new IllegalStateException(Files.readString(directory.resolve("log")));
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  public static synchronized MariaDbServer shared() {
    try {
      shared = shared == null ? new MariaDbServer() : shared;
      return shared;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The URL, without credentials, of a new and empty database. */
  public String createDatabase(String prefix) throws SQLException {
    String name = prefix + "_" + databases.incrementAndGet();
    try (Connection connection = DriverManager.getConnection(url(""), USER, PASSWORD);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    }
    return url(name);
  }

  private static Path program(String name) {
    return Programs.find(name)
        .orElseThrow(() -> new IllegalStateException(name + " is not installed"));
  }

  private String url(String database) {
    return "jdbc:mariadb://127.0.0.1:" + port + "/" + database;
  }

  private boolean answers() {
    try (Connection connection = DriverManager.getConnection(url(""), USER, PASSWORD)) {
      return true;
    } catch (SQLException notYet) {
      return false;
    }
  }
}
