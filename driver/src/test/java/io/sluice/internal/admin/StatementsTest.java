package io.sluice.internal.admin;

import static io.sluice.internal.admin.Site.outcome;
import static io.sluice.internal.admin.Site.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SLUICE statements as JDBC: their syntax, the execute methods and the results. */
class StatementsTest {
  private Site site;
  private Connection dba;
  private Statement statement;

  @BeforeEach
  void open() throws SQLException {
    site = new Site(Site.ONE_SLOT);
    dba = site.connect("dba");
    statement = dba.createStatement();
  }

  @AfterEach
  void close() throws SQLException {
    site.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SLUICE SHOW QUEUES",
        "sluice show queues;",
        "/* hello */ -- there\n\tSluice /* a */ Show\r\nQueues -- b\n ; /* c */ ",
        "SLUICE SHOW QUERIES",
        "SLUICE SHOW EFFECTIVE_PROJECT_OPTIONS",
        "SLUICE SHOW EFFECTIVE_PROJECT_OPTIONS FOR my-project",
        "sluice select * from information_schema.effective_project_options",
        "SLUICE EXPLAIN SELECT * FROM t WHERE v = ?;",
        "SLUICE ALTER QUEUE q SET OPTIONS (max_concurrent=1)",
        "SLUICE ALTER ORGANIZATION SET OPTIONS (`region-us.default_batch_query_queue_timeout_ms` = -1)",
        "SLUICE ALTER PROJECT `p` SET OPTIONS (weight = 2, reservation = NULL)",
        "SLUICE RESUME QUEUE \"q\"",
        "SLUICE RESET ALL"
      })
  void answersEveryKindOfStatementWithTypedRowsWhileTheQueueIsFull(String sql) throws Exception {
    site.hold("ann");
    PreparedStatement prepared = dba.prepareStatement(sql);
    for (ResultSet result :
        List.of(
            statement.executeQuery(sql),
            prepared.executeQuery(),
            dba.prepareCall(sql).executeQuery())) {
      ResultSetMetaData columns = result.getMetaData();
      assertThat(columns.getColumnCount()).isEqualTo(prepared.getMetaData().getColumnCount());
      assertThat(result.next()).isTrue();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        Object value = result.getObject(i);
        assertThat(result.wasNull()).isEqualTo(value == null);
        if (value != null) {
          assertThat(value.getClass().getName()).isEqualTo(columns.getColumnClassName(i));
          assertThat(result.getString(columns.getColumnLabel(i))).isEqualTo(value.toString());
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SLUICE                                     | 7: expected SHOW, SELECT, EXPLAIN, CANCEL, ALTER,
          SLUICE SHOW QUEUE                          | 13: expected QUEUES, QUERIES
          SLUICE SHOW QUEUES; DELETE FROM t          | 21: expected the end of the statement, but found "DELETE"
          SLUICE SHOW QUEUES 'hunter2'               | but found quoted text
          SLUICE SHOW QUEUES /* x                    | a comment that is never closed
          SLUICE CANCEL                              | 14: expected a statement's id, but found the end
          SLUICE EXPLAIN ;                           | 16: expected a statement
          SLUICE PAUSE QUEUE "q                      | 20: expected a closing "
          SLUICE ALTER QUEUE q SET OPTIONS ()        | 35: expected an option's name
          SLUICE ALTER PROJECT p OPTIONS (wieght=1)  | Did you mean "weight"?
          SLUICE ALTER PROJECT p OPTIONS (weight 1)  | 40: expected "=", but found a number
          SLUICE ALTER PROJECT p OPTIONS (weight=1, WEIGHT=2) | weight is set already
          """)
  void aSyntaxErrorNamesThePositionAndWhatWasExpected(String sql, String message) {
    assertThatThrownBy(() -> statement.execute(sql))
        .isInstanceOf(SQLSyntaxErrorException.class)
        .hasMessageContaining(message);
    assertThatThrownBy(() -> dba.prepareStatement(sql)).hasMessageContaining(message);
  }

  @Test
  void anyTextIsAnsweredOrRefusedBySluiceItself() {
    String[] parts =
        ("SHOW QUEUES ALTER QUEUE PROJECT RESERVATION CREATE SET OPTIONS ( ) = , ; ? NULL q"
                + " ' \" ` -- /* */ -1 99999999999999999999 weight CANCEL EXPLAIN FOR \uD83D")
            .split(" ", -1);
    Random random = new Random(4);
    for (int i = 0; i < 5000; i++) {
      StringBuilder sql = new StringBuilder("SLUICE ");
      for (int n = random.nextInt(7); n > 0; n--) {
        sql.append(parts[random.nextInt(parts.length)]).append(random.nextInt(5) > 0 ? " " : "");
      }
      try {
        assertThat(statement.execute(sql.toString())).isTrue();
      } catch (SQLException e) {
        assertThat(e.getClass().getPackageName()).as("%s", sql).isEqualTo("java.sql");
      }
    }
  }

  @Test
  void aStatementGoesBackAndForthBetweenSluiceAndTheDatabase() throws SQLException {
    ResultSet real = statement.executeQuery("SELECT * FROM t");
    assertThat(statement.execute("SLUICE SHOW QUEUES")).isTrue();
    assertThat(real.isClosed()).isTrue();
    ResultSet queues = statement.getResultSet();
    assertThat(queues.getStatement()).isSameAs(statement);
    assertThat(rows(queues).get(0)).containsEntry("running", 0);
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(queues.isClosed()).isTrue();
    assertThat(statement.getResultSet()).isNull();
    assertThat(statement.getLargeUpdateCount()).isEqualTo(-1);

    queues = statement.executeQuery("SLUICE SHOW QUEUES");
    assertThat(statement.execute("UPDATE t SET v = v")).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(2);
    assertThat(queues.isClosed()).isTrue();
  }

  @Test
  void anUpdateGetsTheReplyAsAWarning() throws SQLException {
    assertThat(statement.executeUpdate("SLUICE PAUSE QUEUE q")).isZero();
    assertThat(statement.getWarnings().getMessage()).contains("Paused", "end with the process");
    assertThat(statement.getGeneratedKeys().next()).isFalse();
    assertThat(dba.prepareStatement("SLUICE RESET ALL").executeLargeUpdate()).isZero();
    assertThatThrownBy(() -> statement.executeUpdate("SLUICE SHOW QUEUES"))
        .hasMessageContaining("Use executeQuery");
  }

  @Test
  void parametersStandForNamesAndValues() throws Exception {
    PreparedStatement alter =
        dba.prepareStatement("SLUICE ALTER QUEUE ? SET OPTIONS (max_concurrent = ?)");
    assertThat(alter.getParameterMetaData().getParameterCount()).isEqualTo(2);
    alter.setString(1, "q");
    assertThatThrownBy(alter::execute).hasMessageContaining("Parameter 2 has no value");
    assertThatThrownBy(() -> alter.setInt(3, 1)).hasMessageContaining("no parameter 3");
    alter.setDouble(2, 30);
    alter.execute();
    assertThat(site.queue("q")).containsEntry("max_concurrent", 30);
    alter.setNull(2, Types.INTEGER);
    alter.execute();
    assertThat(site.queue("q")).containsEntry("max_concurrent", 1);

    site.hold("ann");
    var waiter = site.enqueue("bob", "SELECT * FROM t");
    PreparedStatement cancel = dba.prepareStatement("SLUICE CANCEL ?");
    cancel.setObject(1, site.waiters().get(0).get("id"));
    cancel.executeUpdate();
    assertThatThrownBy(() -> outcome(waiter)).hasMessageStartingWith("QUERY_CANCELLED");
  }

  @Test
  void aBatchTakesNoSluiceStatementAndKeepsTheRest() throws SQLException {
    statement.addBatch("UPDATE t SET v = v");
    assertThatThrownBy(() -> statement.addBatch("SLUICE RESET ALL")).hasMessageContaining("batch");
    assertThatThrownBy(dba.prepareStatement("SLUICE RESET ALL")::addBatch)
        .hasMessageContaining("batch");
    assertThat(statement.executeBatch()).containsExactly(2);
  }

  @Test
  void resultsScrollConvertAndKeepToMaxRows() throws SQLException {
    statement.setMaxRows(2);
    ResultSet result = statement.executeQuery("SLUICE SHOW EFFECTIVE_PROJECT_OPTIONS");
    assertThatThrownBy(() -> result.getString(1)).hasMessageContaining("not on a row");
    assertThat(result.last()).isTrue();
    assertThat(result.getRow()).isEqualTo(2);
    assertThat(result.previous()).isTrue();
    assertThat(result.getLong("OPTION_VALUE")).isEqualTo(21_600_000);
    assertThat(result.getBigDecimal(2)).isEqualTo(new BigDecimal("21600000"));
    assertThatThrownBy(() -> result.getShort(2)).hasMessageContaining("can't be read as Short");
    assertThatThrownBy(() -> result.getInt(1)).hasMessageContaining("option_name");
    assertThatThrownBy(() -> result.getString("nope")).hasMessageContaining("no column");
    assertThatThrownBy(() -> result.getString(4)).hasMessageContaining("no column 4");
    assertThat(result.relative(5)).isFalse();
    assertThat(result.isAfterLast()).isTrue();

    statement.closeOnCompletion();
    result.close();
    assertThat(statement.isClosed()).isTrue();
    assertThatThrownBy(result::next).hasMessageContaining("closed");
  }

  @Test
  void aClosedConnectionChangesNothing() throws SQLException {
    dba.close();
    assertThatThrownBy(() -> statement.execute("SLUICE PAUSE QUEUE q"))
        .hasMessageContaining("closed");
    assertThat(site.queue("q")).containsEntry("paused", false);
  }
}
