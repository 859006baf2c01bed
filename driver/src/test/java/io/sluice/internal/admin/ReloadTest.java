package io.sluice.internal.admin;

import static io.sluice.internal.admin.Site.outcome;
import static io.sluice.internal.admin.Site.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.SluiceDataSource;
import io.sluice.internal.runtime.SluiceRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReloadTest {
  @TempDir Path folder;

  private static String slots(int slots) {
    return Site.ONE_SLOT.replace("\"maxConcurrent\": 1", "\"maxConcurrent\": " + slots);
  }

  private static void awaitSlots(Site site, int slots) throws Exception {
    until(() -> Integer.valueOf(slots).equals(site.queue("q").get("max_concurrent")));
  }

  private static String fault(Site site) throws SQLException {
    return String.valueOf(site.admin("SLUICE SHOW POLICY").get(0).get("fault"));
  }

  @ParameterizedTest(name = "padded by {0}")
  @ValueSource(ints = {0, 100_000})
  void seesAnEditThatKeepsSizeAndTimeAndAFileRenamedOver(int padding) throws Exception {
    Path file = folder.resolve("queues.json");
    try (Site site = Site.inFile(file, slots(1) + " ".repeat(padding))) {
      site.hold("ann");
      var waiter = site.enqueue("bob", "SELECT * FROM t");
      FileTime time = Files.getLastModifiedTime(file);
      Files.setLastModifiedTime(Files.writeString(file, slots(2) + " ".repeat(padding)), time);
      assertThat(outcome(waiter)).hasSize(2);

      Files.move(
          Files.writeString(folder.resolve("new"), slots(3)), file, StandardCopyOption.ATOMIC_MOVE);
      awaitSlots(site, 3);
    }
  }

  @Test
  void followsALinkThatIsSwappedAsInAConfigMapAndKeepsTheAdminsChanges() throws Exception {
    for (int version = 1; version <= 2; version++) {
      Files.writeString(
          Files.createDirectory(folder.resolve("v" + version)).resolve("queues.json"),
          slots(version));
    }
    Path data = Files.createSymbolicLink(folder.resolve("..data"), Path.of("v1"));
    Path file =
        Files.createSymbolicLink(folder.resolve("queues.json"), Path.of("..data/queues.json"));
    try (Site site = new Site(file.toString())) {
      site.admin("SLUICE PAUSE QUEUE q");
      Files.move(
          Files.createSymbolicLink(folder.resolve("..tmp"), Path.of("v2")),
          data,
          StandardCopyOption.ATOMIC_MOVE);
      awaitSlots(site, 2);
      assertThat(site.queue("q")).containsEntry("paused", true);
      assertThat(file).hasContent(slots(2));
    }
  }

  @Test
  void aHalfWrittenEmptyOrMissingFileChangesNothingAndIsReported() throws Exception {
    Path file = folder.resolve("queues.json");
    try (Site site = Site.inFile(file, slots(1))) {
      site.connect("ann");
      Files.writeString(file, slots(7).substring(0, 70));
      until(() -> fault(site).contains("line 2"));
      Files.writeString(file, "");
      until(() -> fault(site).contains("empty"));
      Files.delete(file);
      until(() -> fault(site).contains("no such file"));
      assertThat(site.queue("q")).containsEntry("max_concurrent", 1);

      Files.writeString(file, slots(1));
      until(() -> fault(site).equals("null"));
    }
  }

  @Test
  void theFirstConnectionAfterAStopHasTheFileAsItIsNow() throws Exception {
    Path file = folder.resolve("queues.json");
    try (Site site = Site.inFile(file, slots(1))) {
      awaitSlots(site, 1);
      stopWatching();
      Files.writeString(file, slots(2));
      assertThat(site.queue("q")).containsEntry("max_concurrent", 2);

      Files.writeString(file, slots(3));
      awaitSlots(site, 3);
    }
  }

  @Test
  void soHasTheFirstConnectionFromADataSource() throws Exception {
    Path file = Files.writeString(folder.resolve("queues.json"), slots(1));
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:");
    Properties settings = new Properties();
    settings.setProperty("sluice.config", file.toString());
    SluiceDataSource source = new SluiceDataSource(database, settings);
    source.getConnection().close();
    stopWatching();
    Files.writeString(file, slots(1).replace("\"statementType\": \"DDL\", ", ""));

    try (Connection connection = source.getConnection()) {
      assertThatThrownBy(() -> connection.prepareStatement("SELECT * FROM t"))
          .hasMessageContaining("No schema changes");
    }
  }

  private static void stopWatching() throws Exception {
    SluiceRuntime.get().stopUnused();
    until(
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("sluice-reload")));
  }
}
