package io.sluice.internal.admin;

import static io.sluice.internal.admin.Site.outcome;
import static io.sluice.internal.admin.Site.rows;
import static io.sluice.internal.admin.Site.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangesTest {
  private static final String SELECT = "SELECT * FROM t";
  private static final String RESERVED =
      """
      {"reservations": {"r": {"targetConcurrency": 1}, "other": {"targetConcurrency": 1}},
       "projects": {"ann": {"reservation": "r"}, "bob": {"reservation": "r"}},
       "organization": {"admins": ["dba"]}}""";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER ORGANIZATION SET OPTIONS (default_interactive_query_queue_timeout_ms = 5)",
        "ALTER PROJECT bob SET OPTIONS (weight = 9)",
        "ALTER QUEUE r SET OPTIONS (max_concurrent = 9)",
        "CREATE RESERVATION mine",
        "CREATE RESERVATION mine OPTIONS (target_job_concurrency = 9)",
        "ALTER RESERVATION r SET OPTIONS (target_job_concurrency = 9)",
        "DROP RESERVATION r",
        "PAUSE QUEUE r",
        "RESUME QUEUE other",
        "RESET ALL"
      })
  void onlyAnAdminChangesAnything(String change) throws Exception {
    try (Site site = new Site(RESERVED)) {
      site.admin("SLUICE PAUSE QUEUE other");
      var before = site.admin("SLUICE SHOW POLICY");
      assertThatThrownBy(
              () -> site.as("bob", "/* user='dba', sluice.project='dba' */ SLUICE " + change))
          .hasMessageStartingWith("QUERY_REJECTED")
          .extracting(e -> ((SQLException) e).getSQLState())
          .isEqualTo("42501");
      assertThat(site.admin("SLUICE SHOW POLICY")).isEqualTo(before);
      assertThat(site.admin("SLUICE " + change).toString()).contains("end with the process");
      assertThat(site.admin("SLUICE SHOW POLICY")).isNotEqualTo(before);
    }
  }

  @Test
  void usersCancelTheirOwnStatementsAndAdminsAnyones() throws Exception {
    try (Site site = new Site(Site.ONE_SLOT)) {
      site.hold("dba");
      var anns = site.enqueue("ann", "DELETE FROM t");
      var bobs = site.enqueue("bob", "DELETE FROM t");
      String cancelAnns = "SLUICE CANCEL " + site.waiters().get(0).get("id");
      String cancelBobs = "SLUICE CANCEL '" + site.waiters().get(1).get("id") + "'";

      assertThatThrownBy(() -> site.as("bob", cancelAnns)).hasMessageStartingWith("QUERY_REJECTED");
      assertThat(site.waiters()).hasSize(2);
      site.as("bob", cancelBobs);
      site.admin(cancelAnns);

      assertThatThrownBy(() -> outcome(anns))
          .hasMessageStartingWith("QUERY_CANCELLED: user \"dba\"");
      assertThatThrownBy(() -> outcome(bobs)).hasMessageContaining("Nothing was executed");
      assertThatThrownBy(() -> site.admin(cancelAnns)).hasMessageContaining("may have ended");
      assertThat(site.queue("q")).containsEntry("cancelled", 2L);
    }
  }

  @Test
  void cancellingEndsAnOpenReadButNoWriteThatIsDone() throws Exception {
    try (Site site = new Site(Site.ONE_SLOT)) {
      Connection ann = site.connect("ann");
      ResultSet read = ann.createStatement().executeQuery(SELECT);
      cancelTheOnlyOne(site);
      assertThatThrownBy(read::next).hasMessageStartingWith("QUERY_CANCELLED");
      read.close();

      ResultSet written =
          ann.createStatement()
              .executeQuery("SELECT v FROM FINAL TABLE (INSERT INTO t VALUES 'c')");
      assertThatThrownBy(() -> cancelTheOnlyOne(site)).hasMessageContaining("has ended");
      assertThat(rows(written)).hasSize(1);
    }
  }

  private static void cancelTheOnlyOne(Site site) throws SQLException {
    site.admin("SLUICE CANCEL " + site.admin("SLUICE SHOW QUERIES").get(0).get("id"));
  }

  @Test
  void aRaisedLimitAndAResumedQueueAdmitAtOnce() throws Exception {
    try (Site site = new Site(Site.ONE_SLOT)) {
      site.hold("ann");
      var waiter = site.enqueue("bob", SELECT);
      site.admin("SLUICE ALTER QUEUE q SET OPTIONS (max_concurrent = 2)");
      assertThat(outcome(waiter)).hasSize(2);

      site.admin("SLUICE PAUSE QUEUE q");
      waiter = site.enqueue("bob", SELECT);
      assertThat(site.queue("q")).containsEntry("paused", true).containsEntry("running", 1);
      site.admin("SLUICE RESUME QUEUE q");
      assertThat(outcome(waiter)).hasSize(2);

      site.admin("SLUICE RESET ALL");
      assertThat(site.queue("q")).containsEntry("max_concurrent", 1);
    }
  }

  @Test
  void aProjectsOptionOverridesTheOrganizationsUntilItIsCleared() throws Exception {
    String option = "default_interactive_query_queue_timeout_ms";
    try (Site site = new Site(RESERVED)) {
      site.admin("SLUICE ALTER ORGANIZATION SET OPTIONS (" + option + " = -1)");
      site.admin("SLUICE ALTER PROJECT bob SET OPTIONS (" + option + " = 1)");
      site.hold("ann");
      assertThatThrownBy(() -> site.as("bob", SELECT)).hasMessageStartingWith("QUEUE_TIMEOUT");
      assertThat(site.as("bob", "SLUICE SHOW EFFECTIVE_PROJECT_OPTIONS").get(0).values())
          .containsExactly(option, "1", "PROJECT");

      site.admin("SLUICE ALTER PROJECT bob SET OPTIONS (" + option + " = NULL)");
      assertThatThrownBy(() -> site.as("bob", SELECT)).hasMessageStartingWith("ADMISSION_DENIED");
      assertThat(site.admin("SLUICE SHOW EFFECTIVE_PROJECT_OPTIONS FOR bob").get(0).values())
          .containsExactly(option, "-1", "ORGANIZATION");
    }
  }

  @Test
  void aChangeWithOneBadValueChangesNothing() throws Exception {
    try (Site site = new Site(RESERVED)) {
      assertThatThrownBy(
              () ->
                  site.admin(
                      "SLUICE ALTER PROJECT ann SET OPTIONS (reservation = other, weight = 0)"))
          .hasMessageContaining("weight must be a whole number from 1");
      assertThatThrownBy(() -> site.admin("SLUICE PAUSE QUEUE othr"))
          .hasMessageContaining("Did you mean \"other\"?");
      assertThatThrownBy(
              () -> site.admin("SLUICE ALTER QUEUE r SET OPTIONS (max_concurrent = 1.5)"))
          .hasMessageContaining("whole number");
      assertThat(site.admin("SLUICE SHOW POLICY").get(0)).containsEntry("changes", null);
    }
  }

  @ParameterizedTest(name = "through the file: {0}")
  @ValueSource(booleans = {false, true})
  void waitersFareTheSameWhetherAStatementOrTheFileChangesTheirReservation(
      boolean byFile, @TempDir Path folder) throws Exception {
    Path file = folder.resolve("queues.json");
    String bob = "\"bob\": {\"reservation\": \"r\"}";
    try (Site site = Site.inFile(file, RESERVED)) {
      site.hold("ann");
      var anns = site.enqueue("ann", SELECT);
      var bobs = site.enqueue("bob", SELECT);
      Change change =
          (sql, policy) -> {
            if (byFile) {
              Files.writeString(file, policy);
            } else {
              site.admin("SLUICE " + sql);
            }
          };

      change.make(
          "ALTER PROJECT bob SET OPTIONS (reservation = other)",
          RESERVED.replace(bob, bob.replace("\"r\"", "\"other\"")));
      until(() -> "other".equals(site.as("bob", "SLUICE EXPLAIN " + SELECT).get(0).get("chain")));
      assertThat(site.waiters()).extracting("queue").containsExactly("r", "r");

      change.make(
          "ALTER PROJECT bob SET OPTIONS (reservation = NULL)",
          RESERVED.replace(bob, "\"bob\": {}"));
      assertThat(outcome(bobs)).hasSize(2);

      change.make("DROP RESERVATION r", "{\"reservations\": {\"other\": {}}}");
      assertThatThrownBy(() -> outcome(anns))
          .hasMessageStartingWith("QUERY_CANCELLED: reservation \"r\" was deleted");
      assertThat(site.queue("r")).containsEntry("running", 1);
    }
  }

  private interface Change {
    void make(String sql, String policy) throws Exception;
  }
}
