package io.sluice.internal.store;

import static io.sluice.internal.store.StoreFixture.CLOSED;
import static io.sluice.internal.store.StoreFixture.OPEN;
import static io.sluice.testing.PostgresServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.runtime.PolicyStore;
import io.sluice.internal.runtime.SluiceRuntime;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Neither a rest without connections nor a statement's text cuts a process off from its store. */
@Timeout(60)
class StayingInTouchIT {
  private StoreFixture store;
  private Set<Thread> earlierSyncLoops;

  @BeforeEach
  void createStore() throws SQLException {
    store = new StoreFixture("touch");
    store.settings().setProperty("sluice.onStoreFailure", "reject");
    earlierSyncLoops = syncLoops();
  }

  @AfterEach
  void rest() throws Exception {
    SluiceRuntime.get().stopUnused();
    Governed.await("the end of its syncs", () -> earlierSyncLoops.containsAll(syncLoops()));
  }

  @Test
  void aPolicyAppliedMeanwhileHoldsForItsFirstStatement() throws Exception {
    apply(CLOSED);
    assertThat(store.run()).contains("closed for the night");
    rest();

    apply(OPEN);

    assertThat(store.run()).isEqualTo("ran");
  }

  @Test
  void anOutageThatHasEndedMeanwhileRefusesNothing() throws Exception {
    apply(OPEN);
    assertThat(store.run()).isEqualTo("ran");
    store.execute("ALTER SCHEMA sluice RENAME TO away");
    Governed.await("a refusal", () -> store.run().contains("does not answer"));
    rest();

    store.execute("ALTER SCHEMA away RENAME TO sluice");

    assertThat(store.run()).isEqualTo("ran");
  }

  @Test
  void textThatTheStoresEncodingLacksIsShownThere() throws Exception {
    String latin = store.database() + "_latin";
    store
        .server()
        .execute("postgres", "CREATE DATABASE " + latin + " ENCODING LATIN1 TEMPLATE template0");
    store.use(latin);
    apply(OPEN);

    try (Connection connection = store.connect();
        Statement open = connection.createStatement()) {
      open.execute("SELECT x AS 日本 FROM SYSTEM_RANGE(1, 3)");
      store.settings().remove("sluice.onStoreFailure");

      Governed.await("another process to see it", () -> shown().contains("日本"));
    }
  }

  private String shown() throws SQLException {
    try (Connection connection = store.connect();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SLUICE SHOW QUERIES")) {
      return row.next() ? row.getString("sql") : "";
    }
  }

  private void apply(String policy) throws Exception {
    try (PolicyStore policies = store.policies(USER)) {
      policies.replace("file", policy);
    }
  }

  private static Set<Thread> syncLoops() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("sluice-store"))
        .collect(Collectors.toSet());
  }
}
