package io.sluice.internal.admin;

import static io.sluice.internal.admin.Site.outcome;
import static io.sluice.internal.admin.Site.start;
import static io.sluice.internal.admin.Site.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.Sluice;
import io.sluice.SluiceDataSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Waiters whose queue a reload removes, under an old policy that reads no tags and no SQL. */
class ReroutingTest {
  private static final String OLD =
      """
      {"queues": {"old": {"maxConcurrent": 1}},
       "rules": [{"user": "dba", "queues": []}, {"queues": ["old"]}],
       "organization": {"admins": ["dba"], "idleTimeout": "1h"}}""";

  @TempDir Path folder;

  private Path file() {
    return folder.resolve("queues.json");
  }

  private void reload(String queues, String rules) throws Exception {
    Files.writeString(
        file(),
        """
        {"queues": {%s}, "rules": [{"user": "dba", "queues": []}, %s],
         "organization": {"admins": ["dba"], "idleTimeout": "1h"}}"""
            .formatted(queues, rules));
  }

  @Test
  void aNewRuleDeniesWaitersByTheTagsOfTheirScopeOrComment() throws Exception {
    try (Site site = Site.inFile(file(), OLD)) {
      site.hold("ann");
      List<Future<?>> denied =
          List.of(
              enqueue(site, "ads", () -> site.as("bob", "DELETE FROM t")),
              site.enqueue("bob", "DELETE FROM t /* team='ads' */"),
              enqueue(site, "web", () -> site.as("bob", "/* team='ads' */ DELETE FROM t")),
              enqueue(site, "ads", () -> borrowAndReturn(site)));
      var allowed = enqueue(site, "ads", () -> site.as("bob", "SELECT * FROM t /* team='web' */"));

      reload(
          "\"new\": {\"maxConcurrent\": 1}",
          "{\"tag.team\": \"ads\", \"deny\": \"No ads\"}, {\"queues\": [\"new\"]}");

      for (Future<?> waiter : denied) {
        assertThatThrownBy(() -> outcome(waiter))
            .hasMessageStartingWith("QUERY_REJECTED")
            .hasMessageContaining("No ads");
      }
      assertThat(outcome(allowed)).hasSize(2);
      assertThat(site.admin("SELECT * FROM t")).hasSize(2);
    }
  }

  @Test
  void waitersGoToTheInstancesThatTheirTagsName() throws Exception {
    try (Site site = Site.inFile(file(), OLD)) {
      site.hold("ann");
      var byScope = enqueue(site, "ads", () -> site.as("bob", "SELECT * FROM t"));
      var byComment = site.enqueue("bob", "SELECT * FROM t /* team='web' */");

      reload(
          "\"team.${TAG.team}\": {\"maxConcurrent\": 1, \"rate\": {\"limit\": 9, \"period\": \"1h\"}}",
          "{\"queues\": [\"team.${TAG.team}\"]}");

      assertThat(outcome(byScope)).hasSize(2);
      assertThat(outcome(byComment)).hasSize(2);
      // The rate keeps the instances in the view.
      assertThat(site.queue("team.ads")).containsEntry("admitted", 1L);
      assertThat(site.queue("team.web")).containsEntry("admitted", 1L);
    }
  }

  /**
   * Routing logs that a partition key is missing, which lets this test stop in the middle of it.
   */
  @Test
  void otherStatementsRunWhileAWaitersSqlIsBeingRouted() throws Exception {
    Logger log = Logger.getLogger("io.sluice");
    var routing = new CompletableFuture<Void>();
    var goOn = new CompletableFuture<Void>();
    Handler pause =
        new Handler() {
          @Override
          public void publish(LogRecord line) {
            if (line.getMessage().contains("\"keyless\"")) {
              routing.complete(null);
              goOn.join();
            }
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    try (Site site = Site.inFile(file(), OLD)) {
      site.hold("ann");
      var waiter = site.enqueue("bob", "SELECT * FROM t");
      log.addHandler(pause);
      try {
        reload(
            "\"keyless\": {\"maxConcurrent\": 1, \"partitioned\": true}",
            "{\"table\": \"t\", \"queues\": [\"keyless\"]}, {\"deny\": \"Only t\"}");
        outcome(routing);

        assertThat(outcome(start(() -> site.admin("SELECT * FROM t")))).hasSize(2);
        assertThat(outcome(start(site::waiters))).hasSize(1);
      } finally {
        goOn.complete(null);
        log.removeHandler(pause);
      }
      assertThat(outcome(waiter)).hasSize(2);
    }
  }

  private List<Map<String, Object>> borrowAndReturn(Site site) throws Exception {
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:");
    Properties settings = new Properties();
    settings.putAll(Map.of("sluice.config", file().toString(), "sluice.name", site.name));
    try (Connection connection = new SluiceDataSource(database, settings).getConnection()) {
      connection.prepareStatement("SELECT * FROM information_schema.tables").close();
      return List.of();
    }
  }

  /** Starts the work in a scope with the tag {@code team}, and returns once it waits. */
  private static <T> Future<T> enqueue(Site site, String team, Callable<T> work) throws Exception {
    int before = site.waiters().size();
    Future<T> result =
        start(
            () -> {
              try (var scope = Sluice.scope().tag("team", team).open()) {
                return work.call();
              }
            });
    until(() -> site.waiters().size() > before);
    return result;
  }
}
