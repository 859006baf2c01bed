package io.sluice.internal.store;

import static io.sluice.testing.PostgresServer.PASSWORD;
import static io.sluice.testing.PostgresServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.runtime.PolicyStore;
import io.sluice.internal.runtime.SluiceRuntime;
import io.sluice.testing.PostgresServer;
import io.sluice.testing.Servers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Neither a rest without connections nor a statement's text cuts a process off from its store. */
@Timeout(60)
class StayingInTouchIT {
  private static final String OPEN =
      "{\"queues\": {\"q\": {\"maxConcurrent\": 2}}, \"rules\": [{\"queues\": [\"q\"]}]}";
  private static final String CLOSED = "{\"rules\": [{\"deny\": \"closed for the night\"}]}";

  private final Properties settings = new Properties();
  private PostgresServer server;
  private String database;
  private Set<Thread> earlierCouriers;

  @BeforeEach
  void createStore() throws SQLException {
    server = Servers.postgres();
    database = server.createDatabase("touch");
    settings.setProperty("sluice.name", "shop");
    settings.setProperty("sluice.store", server.url(database));
    settings.setProperty("sluice.storeUser", USER);
    settings.setProperty("sluice.storePassword", PASSWORD);
    settings.setProperty("sluice.onStoreFailure", "reject");
    earlierCouriers = couriers();
  }

  @AfterEach
  void rest() throws Exception {
    SluiceRuntime.get().stopUnused();
    Governed.await("the end of its calls", () -> earlierCouriers.containsAll(couriers()));
  }

  @Test
  void aPolicyAppliedMeanwhileHoldsForItsFirstStatement() throws Exception {
    apply(CLOSED);
    assertThat(run()).contains("closed for the night");
    rest();

    apply(OPEN);

    assertThat(run()).isEqualTo("ran");
  }

  @Test
  void anOutageThatHasEndedMeanwhileRefusesNothing() throws Exception {
    apply(OPEN);
    assertThat(run()).isEqualTo("ran");
    server.execute(database, "ALTER SCHEMA sluice RENAME TO away");
    Governed.await("a refusal", () -> run().contains("does not answer"));
    rest();

    server.execute(database, "ALTER SCHEMA away RENAME TO sluice");

    assertThat(run()).isEqualTo("ran");
  }

  @Test
  void textThatTheStoresEncodingLacksIsShownThere() throws Exception {
    database += "_latin";
    server.execute(
        "postgres", "CREATE DATABASE " + database + " ENCODING LATIN1 TEMPLATE template0");
    settings.setProperty("sluice.store", server.url(database));
    apply(OPEN);

    try (Connection connection = connect();
        Statement open = connection.createStatement()) {
      open.execute("SELECT x AS 日本 FROM SYSTEM_RANGE(1, 3)");
      settings.remove("sluice.onStoreFailure");

      Governed.await("another process to see it", () -> shown().contains("日本"));
    }
  }

  private String shown() throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SLUICE SHOW QUERIES")) {
      return row.next() ? row.getString("sql") : "";
    }
  }

  private void apply(String policy) throws Exception {
    try (PolicyStore policies = PolicyStore.open(server.url(database), USER, PASSWORD, "shop")) {
      policies.replace("file", policy);
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sluice:h2:mem:;USER=ann", settings);
  }

  private String run() {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT count(*) FROM SYSTEM_RANGE(1, 3)");
      return "ran";
    } catch (SQLException e) {
      return e.getMessage();
    }
  }

  private static Set<Thread> couriers() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("sluice-store"))
        .collect(Collectors.toSet());
  }
}
