package io.sluice.internal.store;

import static io.sluice.internal.store.StoreFixture.CLOSED;
import static io.sluice.internal.store.StoreFixture.OPEN;
import static io.sluice.testing.PostgresServer.PASSWORD;
import static io.sluice.testing.PostgresServer.USER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.SluiceDriver;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.runtime.PolicyStore;
import io.sluice.internal.runtime.SluiceRuntime;
import io.sluice.testing.PostgresServer;
import io.sluice.testing.Programs;
import io.sluice.testing.Servers;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * First use, grants, the stored policy, and what a user is told when the store is set up wrongly.
 */
@Timeout(120)
class StoreSetupIT {
  private StoreFixture store;

  @BeforeEach
  void createStore() throws SQLException {
    store = new StoreFixture("setup");
    store.settings().setProperty("sluice.config", OPEN);
  }

  @AfterEach
  void stopEngines() {
    SluiceRuntime.get().stopUnused();
  }

  private AbstractStringAssert<?> refusalWith(String setting, String value) {
    store.settings().setProperty(setting, value);
    SQLException refusal = catchThrowableOfType(SQLException.class, store::connect);
    var trace = new StringWriter();
    refusal.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain(PASSWORD, "hunter2");
    assertThat(refusal.getSQLState()).isEqualTo("08001");
    return assertThat(refusal.getMessage()).startsWith("INVALID_CONFIG");
  }

  @Test
  void manyCreateTheSchemaAndWriteThePolicyAtOnce() throws Exception {
    int count = 12;
    store.execute(
        "ALTER DATABASE " + store.database() + " SET default_transaction_isolation = serializable");
    var together = new CyclicBarrier(count);
    Callable<Long> firstUse =
        () -> {
          String own = OPEN + "// " + together.await();
          try (PolicyStore policies = store.policies(USER)) {
            return policies.replace("file", own).version();
          }
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Long> replaced = new ArrayList<>();
    for (Future<Long> each : threads.invokeAll(Collections.nCopies(count, firstUse))) {
      replaced.add(each.get());
    }
    threads.shutdown();

    assertThat(replaced).doesNotHaveDuplicates().contains(0L, count - 1L);
    assertThat(store.run()).isEqualTo("ran");
  }

  @Test
  void theStoresPolicyWinsAndAChangeReachesARunningProcess(@TempDir Path directory)
      throws Exception {
    Path file = Files.writeString(directory.resolve("queues.json"), OPEN);
    store.settings().setProperty("sluice.config", file.toString());
    List<String> logged = new CopyOnWriteArrayList<>();
    Logger log = Logger.getLogger("io.sluice");
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord line) {
            logged.add(line.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    log.addHandler(handler);
    try (PolicyStore policies = store.policies(USER)) {
      policies.replace("file", CLOSED);
      assertThat(store.run()).contains("closed for the night");
      assertThat(logged).anyMatch(line -> line.contains("differs from the policy"));

      assertThatThrownBy(() -> policies.replace("file", "{"))
          .isInstanceOf(InvalidPolicyException.class);
      assertThat(policies.replace("file", OPEN).text()).isEqualTo(CLOSED);
      Governed.await("the new policy", () -> store.run().equals("ran"));

      logged.clear();
      Files.writeString(file, CLOSED);
      Governed.await("a warning", () -> logged.toString().contains(file + " differs"));
      assertThat(store.run()).isEqualTo("ran");
    } finally {
      log.removeHandler(handler);
    }
  }

  @Test
  void withNoPolicyAnywhereStatementsRunAndTheStoreStaysEmpty() throws Exception {
    store.settings().remove("sluice.config");

    assertThat(store.run()).isEqualTo("ran");
    try (PolicyStore policies = store.policies(USER)) {
      assertThat(policies.read().text()).isEmpty();
    }
  }

  @Test
  void theDocumentedGrantsSeparateRunningFromSettingPolicy() throws Exception {
    store.server().createUser("sluice_runner", PASSWORD);
    store.server().createUser("sluice_admin", PASSWORD);
    refusalWith("sluice.storeUser", "sluice_runner").contains("has not granted", "database");
    store.policies(USER).close();
    refusalWith("sluice.storeUser", "sluice_runner").contains("has not granted", "schema sluice");

    var grants =
        Pattern.compile("(?s)```sql\n(GRANT.*?)```")
            .matcher(Files.readString(Path.of("../docs/store.md")));
    assertThat(grants.find()).isTrue();
    store.execute(grants.group(1));
    refusalWith("sluice.storeUser", "sluice_runner").contains("has not granted", "policies");
    try (PolicyStore admin = store.policies("sluice_admin");
        PolicyStore runner = store.policies("sluice_runner")) {
      admin.replace("file", OPEN);
      assertThatThrownBy(() -> runner.replace("file", CLOSED))
          .hasMessageContaining("has not granted");
    }
    assertThat(store.run()).isEqualTo("ran");

    store.execute("REVOKE DELETE ON sluice.claims FROM sluice_runner");
    refusalWith("sluice.name", "another").contains("DELETE on sluice.claims");
  }

  @Test
  void aWrongUrlIsNamed() {
    refusalWith("sluice.store", "jdbc:mysql://127.0.0.1/db?password=hunter2")
        .contains("jdbc:postgresql://host:port/database");
    refusalWith("sluice.store", "jdbc:postgresql://ann:hunter2@127.0.0.1/db")
        .contains("sluice.storePassword");
    refusalWith("sluice.store", store.server().url("nowhere") + "?password=" + PASSWORD)
        .contains("no such database", "nowhere");
    String closed = "127.0.0.1:" + Programs.freePort();
    refusalWith("sluice.store", "jdbc:postgresql://" + closed + "/db")
        .contains(closed, "could not be reached");
  }

  @Test
  void wrongSettingsAreNamed() {
    refusalWith("sluice.storePassword", "hunter2").contains("refused the login");
    refusalWith("sluice.onStoreFailure", "panic").contains("share or reject");
    refusalWith("sluice.name", "").contains("needs a sluice.name");
  }

  @Test
  void aNewerSchemaIsRefused() throws Exception {
    store.policies(USER).close();
    store.execute("INSERT INTO sluice.migrations VALUES (99)");

    refusalWith("sluice.name", "shop").contains("schema version 99", "Upgrade Sluice");
  }

  @Test
  void aStandbyIsRefused() {
    try (PostgresServer standby = Servers.newPostgres()) {
      standby.restartAsStandby();

      refusalWith("sluice.store", standby.url("postgres")).contains("is a standby");
    }
  }

  @Test
  void onlyAStoreNeedsPgjdbcOrLoadsItsClasses() throws Exception {
    URL[] jars = {jarOf(SluiceDriver.class), jarOf(org.h2.Driver.class)};
    List<String> loaded = Collections.synchronizedList(new ArrayList<>());
    try (var loader =
        new URLClassLoader(jars, ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            loaded.add(name);
            return super.findClass(name);
          }
        }) {
      var driver =
          (Driver) loader.loadClass("io.sluice.SluiceDriver").getConstructor().newInstance();
      try (Connection connection = driver.connect("jdbc:sluice:h2:mem:", new Properties());
          Statement statement = connection.createStatement()) {
        statement.execute("SELECT count(*) FROM SYSTEM_RANGE(1, 3)");
      }
      assertThat(List.copyOf(loaded))
          .noneMatch(name -> name.matches("io.sluice.(store|postgres).*"));

      assertThatThrownBy(() -> driver.connect("jdbc:sluice:h2:mem:", store.settings()))
          .hasMessageContaining("needs the PostgreSQL driver");
    }
  }

  private static URL jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
