package io.sluice.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.PlainUrlDriver;
import io.sluice.SluiceDataSource;
import io.sluice.testing.EntryPoint;
import io.sluice.testing.Vendor;
import java.io.StringReader;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.sql.Types;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;
import org.postgresql.PGResultSetMetaData;
import org.postgresql.PGStatement;
import org.postgresql.jdbc.PgArray;
import org.postgresql.util.PSQLException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The ways in which other JDBC wrappers have broken their clients, each with a report of it. */
@ParameterizedClass
@EnumSource(EntryPoint.class)
@Timeout(120)
class WrapperHazardsIT extends OneSlotFixture {
  @Parameter EntryPoint entry;

  private void connect(Vendor vendor) throws Exception {
    connect(entry, vendor, "");
  }

  /** open-telemetry/opentelemetry-java-instrumentation#13580: Hibernate keys a map by it. */
  @Test
  void aResultLeadsBackToTheStatementThatMadeIt() throws Exception {
    connect(Vendor.POSTGRESQL);
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO item VALUES (4, '')", new String[] {"id"});
    insert.executeUpdate();

    assertThat(insert.getGeneratedKeys().getStatement()).isSameAs(insert);
    assertThat(statement.executeQuery("SELECT id FROM item").getStatement()).isSameAs(statement);
    assertThat(connection.getMetaData().getSchemas().getStatement().getConnection())
        .isSameAs(connection);
  }

  /** open-telemetry/opentelemetry-java-instrumentation#10550: Spring closed the connection. */
  @Test
  void springsStreamLeavesItsTransactionsConnectionOpen() throws Exception {
    connect(Vendor.H2);
    try (HikariDataSource pool = shop.pool(shop.url(), 1)) {
      SluiceDataSource source = new SluiceDataSource(pool, queues.settings());
      JdbcTemplate jdbc = new JdbcTemplate(source);
      new TransactionTemplate(new JdbcTransactionManager(source))
          .executeWithoutResult(
              transaction -> {
                try (Stream<Integer> ids =
                    jdbc.queryForStream("SELECT id FROM item", (row, n) -> row.getInt(1))) {
                  assertThat(ids).hasSize(3);
                }
                jdbc.update("DELETE FROM item");
              });
    }
    assertThat(shop.count("item")).isZero();
  }

  /** open-telemetry/opentelemetry-java-instrumentation#13754. */
  @Test
  void noResultIsNullAndNotAWrapperAroundNull() throws Exception {
    connect(Vendor.H2);
    assertThat(statement.execute("DELETE FROM item")).isFalse();
    assertThat(statement.getResultSet()).isNull();
  }

  /** aws/aws-advanced-jdbc-wrapper#284. */
  @Test
  void valuesKeepTheVendorsTypesInBothDirections() throws Exception {
    connect(Vendor.POSTGRESQL);
    PreparedStatement query =
        connection.prepareStatement("SELECT array_agg(id) FROM item WHERE id = ANY (?)");
    query.setArray(1, connection.createArrayOf("int4", new Integer[] {1, 3}));
    ResultSet result = query.executeQuery();
    result.next();

    assertThat(((PgArray) result.getObject(1)).getArray()).isEqualTo(new Integer[] {1, 3});
    assertThat(result.getMetaData()).isInstanceOf(PGResultSetMetaData.class);
  }

  /** jdbi/jdbi#2971, with the AWS wrapper inside a pool; p6spy/p6spy#338. */
  @Test
  void unwrapReachesTheVendorThroughEveryLayer() throws Exception {
    connect(Vendor.POSTGRESQL);
    try (HikariDataSource pool = shop.pool(queues.url(shop), 1);
        Connection layered = new SluiceDataSource(pool, queues.settings()).getConnection()) {
      assertThat(layered.createStatement().isWrapperFor(PGStatement.class)).isTrue();
      assertThat(layered.unwrap(Connection.class)).isSameAs(layered);
      layered
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY item FROM STDIN", new StringReader("4\tdrill\n"));
    }
    assertThat(shop.count("item")).isEqualTo(4);
  }

  /** p6spy/p6spy#68. */
  @Test
  void exceptionsKeepTheVendorsType() throws Exception {
    connect(Vendor.POSTGRESQL);
    assertThatThrownBy(() -> statement.execute("INSERT INTO item VALUES (1, '')"))
        .isInstanceOfSatisfying(
            PSQLException.class,
            e -> assertThat(e.getServerErrorMessage().getConstraint()).isEqualTo("item_pkey"));
  }

  /** p6spy/p6spy#219. */
  @Test
  void proceduresTakeParametersByName() throws Exception {
    connect(Vendor.MARIADB);
    statement.execute(
        "CREATE PROCEDURE above(IN low INT, OUT n INT) SELECT count(*) INTO n FROM item WHERE id > low");
    assertSlotIsFreed();
    CallableStatement call = preparing(() -> connection.prepareCall("{call above(?, ?)}"));
    call.setInt("low", 1);
    call.registerOutParameter("n", Types.INTEGER);
    executing(call::execute);

    assertThat(call.getInt("n")).isEqualTo(2);
  }

  /** jdbc-observations/datasource-proxy#105 and awslabs/aws-mysql-jdbc#309. */
  @Test
  void eachWrapperEqualsItselfAndNoOther() throws Exception {
    connect(Vendor.H2);
    Statement other = connection.createStatement();
    var all = new HashSet<Object>(List.of(connection, statement, other));
    statement.close();

    assertThat(all).hasSize(3);
    assertThat(all.containsAll(List.of(other.getConnection(), statement))).isTrue();
  }

  /** jdbc-observations/datasource-proxy#95: the wrapper had read them first. */
  @Test
  void generatedKeysAreLeftForTheCaller() throws Exception {
    connect(Vendor.MARIADB);
    statement.execute("CREATE TABLE serial (id INT AUTO_INCREMENT PRIMARY KEY)");
    statement.executeLargeUpdate("INSERT INTO serial VALUES ()", Statement.RETURN_GENERATED_KEYS);
    ResultSet keys = statement.getGeneratedKeys();

    assertThat(keys.next()).isTrue();
    assertThat(keys.getInt(1)).isOne();
  }

  /** hibernate/hibernate-orm#1788. DuckDB has one class for plain and prepared statements. */
  @Test
  void aStatementIsOfTheKindThatWasAskedFor() throws Exception {
    connect(Vendor.DUCKDB);
    assertThat(statement).isNotInstanceOf(PreparedStatement.class);
    assertThat(connection.prepareStatement("SELECT 1")).isNotInstanceOf(CallableStatement.class);
  }

  /** Spark registers whichever driver it is given, and this one accepts the real driver's URLs. */
  @Test
  void thePlainUrlDriverIsNeverTakenForTheRealOne() throws Exception {
    Driver plain = new PlainUrlDriver();
    DriverManager.registerDriver(plain);
    try {
      assertThatThrownBy(() -> plain.connect("jdbc:nosuch:shop", new Properties()))
          .hasMessageContaining("no driver accepts");
    } finally {
      DriverManager.deregisterDriver(plain);
    }
  }
}
