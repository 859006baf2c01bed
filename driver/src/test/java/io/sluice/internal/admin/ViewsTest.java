package io.sluice.internal.admin;

import static io.sluice.internal.admin.Site.outcome;
import static io.sluice.internal.admin.Site.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ViewsTest {
  private static final String TENANTS =
      """
      {"queues": {"tenant": {"maxConcurrent": 1, "maxQueued": 1, "partitioned": true},
                  "global": {"maxConcurrent": 9}},
       "rules": [{"statementType": "DDL", "deny": "No schema changes"},
                 {"tag.job": "etl", "queueTimeout": -1, "maxRunTime": "2m", "queues": ["tenant"]},
                 {"queues": ["tenant", "global"]}],
       "organization": {"admins": ["dba"]}}""";
  private static final String ACME =
      "/* sluice.partition='acme' */ SELECT * FROM t WHERE v <> 'hunter2'";

  @Test
  void showsWhoHoldsAndWhoWaits() throws Exception {
    try (Site site = new Site(TENANTS)) {
      Connection holder = site.hold("ann", ACME);
      var waiter = site.enqueue("bob", ACME);
      assertThatThrownBy(() -> site.as("bob", ACME)).hasMessageStartingWith("QUERY_QUEUE_FULL");

      assertThat(site.admin("SLUICE SHOW QUEUES"))
          .extracting(
              "queue", "running", "waiting", "max_concurrent", "max_queued", "refused", "template")
          .containsExactly(
              tuple("tenant[acme]", 1, 1, 1, 1, 1L, "tenant"),
              tuple("global", 1, 0, 9, 1000, 0L, "global"));
      List<Map<String, Object>> queries = site.admin("SLUICE SHOW QUERIES");
      assertThat(queries)
          .extracting("state", "user", "priority", "queue", "position", "chain")
          .containsExactly(
              tuple("IDLE", "ann", "interactive", "global", null, "tenant[acme] > global"),
              tuple("WAITING", "bob", "interactive", "tenant[acme]", 1, "tenant[acme] > global"));
      assertThat(queries).extracting("sql").containsOnly("SELECT * FROM t WHERE v <> ?");
      assertThat((String) queries.get(0).get("process"))
          .startsWith(ProcessHandle.current().pid() + "@");

      holder.close();
      assertThat(outcome(waiter)).hasSize(2);
    }
  }

  @Test
  void aCallersValuesStartNoNewLineInARefusal() throws Exception {
    String sql = "/* sluice.partition='a%0Ab', sluice.source='c%0Ad', job='etl' */ SELECT * FROM t";
    try (Site site = new Site(TENANTS)) {
      site.hold("ann", sql);
      assertThatThrownBy(() -> site.as("bob", sql))
          .hasMessageContainingAll("ADMISSION_DENIED", "tenant[a\\u000ab]", "c\\u000ad");
    }
  }

  @Test
  void aDroppedReservationIsShownOnlyWhileWorkRunsInIt() throws Exception {
    try (Site site = new Site(Site.ONE_SLOT)) {
      site.admin("SLUICE CREATE RESERVATION etl");
      site.admin("SLUICE ALTER PROJECT ann SET OPTIONS (reservation = etl)");
      Connection holder = site.hold("ann");
      site.admin("SLUICE DROP RESERVATION etl");
      assertThat(site.queue("etl")).containsEntry("running", 1);
      holder.close();
      assertThat(site.queue("etl")).isEmpty();
    }
  }

  /** Left open, it would keep locks for which the holder of the slot may be waiting. */
  @Test
  void aStatementThatIsRunAgainWaitsWithItsEarlierResultClosed() throws Exception {
    try (Site site = new Site(Site.ONE_SLOT);
        Statement statement = site.connect("ann").createStatement()) {
      var earlier = statement.executeQuery("SELECT * FROM t");
      site.admin("SLUICE PAUSE QUEUE q");
      var again = Site.start(() -> statement.executeQuery("SELECT * FROM t"));
      until(() -> site.waiters().size() == 1);
      assertThat(earlier.isClosed()).isTrue();
      site.admin("SLUICE RESUME QUEUE q");
      assertThat(Site.rows(outcome(again))).hasSize(2);
    }
  }

  @Test
  void onlyAdminsSeeTheSqlOfOthers() throws Exception {
    try (Site site = new Site(TENANTS)) {
      site.hold("ann");
      assertThat(site.as("bob", "SLUICE SHOW QUERIES"))
          .extracting("user", "sql")
          .containsExactly(tuple("ann", null));
      assertThat(site.as("ANN", "SLUICE SHOW QUERIES"))
          .extracting("sql")
          .containsExactly("SELECT * FROM t");
    }
  }

  @Test
  void explainTellsWhatWouldHappenNowAndRunsNothing() throws Exception {
    try (Site site = new Site(TENANTS)) {
      assertThat(explain(site, "DELETE FROM t"))
          .containsEntry("outcome", "RUN")
          .containsEntry("rule", 3)
          .containsEntry("statement_type", "DELETE");
      assertThat(explain(site, "SELECT 1"))
          .containsEntry("outcome", "FREE")
          .containsEntry("rule", null);
      assertThat(explain(site, "DROP TABLE t"))
          .containsEntry("outcome", "QUERY_REJECTED")
          .containsEntry("rule", 1);
      assertThat(site.as("ann", "SELECT * FROM t")).hasSize(2);

      Connection holder = site.hold("ann", ACME);
      assertThat(explain(site, ACME))
          .containsEntry("would_wait", true)
          .containsEntry("chain", "tenant[acme] > global");
      assertThat(
              site.as(
                      "bob",
                      "/* sluice.partition='acme' */ SLUICE EXPLAIN SELECT * FROM t /* job='etl', key='hunter2' */")
                  .get(0))
          .containsEntry("outcome", "ADMISSION_DENIED")
          .containsEntry("tags", "job=etl")
          .containsEntry("max_run_time_ms", 120_000L);
      var waiter = site.enqueue("bob", ACME);
      assertThat(explain(site, ACME)).containsEntry("outcome", "QUERY_QUEUE_FULL");
      assertThat(explain(site, ACME).toString()).doesNotContain("hunter2");
      holder.close();
      outcome(waiter);
    }
  }

  private static Map<String, Object> explain(Site site, String sql) throws SQLException {
    return site.as("bob", "SLUICE EXPLAIN " + sql).get(0);
  }

  @Test
  void aDryRunTellsWhatQueuesAndRulesWouldHaveDone() throws Exception {
    try (Site site =
        new Site(
            TENANTS.replace("\"admins\"", "\"enforce\": false, \"admins\"").replace("2m", "1ms"))) {
      site.hold("ann", ACME);
      site.hold("bob", ACME);
      for (int i = 0; i < 3; i++) {
        assertThat(site.as("bob", ACME)).hasSize(2);
      }
      site.as("bob", "CREATE TABLE a(v VARCHAR DEFAULT 'hunter2')");
      site.as("bob", "DROP TABLE a");
      Connection slow =
          site.hold("ann", "SELECT SUM(v * v) FROM SYSTEM_RANGE(1, 500000) r(v) /* job='etl' */");
      until(() -> site.admin("SLUICE SHOW DRY_RUN").size() == 4);
      slow.close();

      List<Map<String, Object>> findings = site.admin("SLUICE SHOW DRY_RUN");
      assertThat(findings)
          .extracting("outcome", "statements", "queue", "user")
          .containsExactly(
              tuple("WOULD_REFUSE", 3L, "tenant", "bob"),
              tuple("WOULD_REFUSE", 2L, null, "bob"),
              tuple("WOULD_WAIT", 1L, "tenant", "bob"),
              tuple("WOULD_STOP", 1L, null, "ann"));
      assertThat(findings.get(1).toString()).contains("No schema changes", "DEFAULT ?");
      assertThat(site.as("ann", "SLUICE SHOW DRY_RUN"))
          .extracting("sql")
          .containsExactly(null, null, null, "SELECT SUM(v * v) FROM SYSTEM_RANGE(?, ?) r(v)");
      assertThat(site.queue("tenant[acme]"))
          .containsEntry("would_wait", 1L)
          .containsEntry("would_refuse", 3L);
      assertThat(site.admin("SLUICE SHOW POLICY").get(0))
          .containsEntry("would_reject", 2L)
          .containsEntry("enforce", false);
      assertThat(explain(site, "DROP TABLE t").get("detail").toString()).contains("dry run");
    }
  }

  @Test
  void aDryRunKeepsABoundedNumberOfFindingsAndCountsTheRest() throws Exception {
    try (Site site =
        new Site(Site.ONE_SLOT.replace("\"admins\"", "\"enforce\": false, \"admins\""))) {
      Statement statement = site.connect("ann").createStatement();
      for (int i = 0; i < 1200; i++) {
        statement.execute("/* sluice.source='app" + i + "' */ DROP TABLE IF EXISTS none");
      }
      List<Map<String, Object>> findings = site.admin("SLUICE SHOW DRY_RUN");
      assertThat(findings).hasSize(1001);
      assertThat(findings.get(0)).containsEntry("statements", 200L).containsEntry("user", null);
      site.admin("SLUICE ALTER QUEUE q SET OPTIONS (max_concurrent = 2)");
      assertThat(site.admin("SLUICE SHOW DRY_RUN")).isEmpty();
    }
  }
}
