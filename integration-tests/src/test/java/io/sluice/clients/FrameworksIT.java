package io.sluice.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.table;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.PlainUrlDriver;
import io.sluice.SluiceDataSource;
import io.sluice.testing.EntryPoint;
import io.sluice.testing.QueueFixture;
import io.sluice.testing.Vendor;
import io.sluice.testing.Vendor.Shop;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import liquibase.Scope;
import liquibase.command.CommandScope;
import liquibase.resource.DirectoryResourceAccessor;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.jooq.CloseableDSLContext;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sqlline.SqlLine;

/** Each does its ordinary work on PostgreSQL with one slot, and waits while that is taken. */
@Timeout(180)
class FrameworksIT {
  @TempDir Path folder;
  private Shop shop;
  private QueueFixture queues;
  private HikariDataSource pool;

  @BeforeEach
  void createDatabase() throws Exception {
    shop = Vendor.POSTGRESQL.newEmptyShop(folder);
    queues = QueueFixture.ofOneSlot(folder);
    pool = shop.pool(shop.url(), 3);
  }

  @AfterEach
  void close() throws Exception {
    if (queues != null) {
      pool.close();
      queues.close();
    }
  }

  private SluiceDataSource dataSource() {
    return new SluiceDataSource(pool, queues.settings());
  }

  /** Its keys come from a table, which Hibernate updates through a second connection. */
  @Entity(name = "note")
  static class Note {
    @Id
    @GeneratedValue(strategy = GenerationType.TABLE)
    Long id;

    String text = "first";
  }

  @ParameterizedTest
  @EnumSource
  void hibernate(EntryPoint entry) throws Exception {
    Configuration configuration =
        new Configuration()
            .addAnnotatedClass(Note.class)
            .setProperty("hibernate.hbm2ddl.auto", "create-only")
            .setProperty("hibernate.jdbc.batch_size", 20);
    if (entry == EntryPoint.URL) {
      configuration
          .setProperty("jakarta.persistence.jdbc.url", queues.url(shop))
          .setProperty("jakarta.persistence.jdbc.user", shop.user())
          .setProperty("jakarta.persistence.jdbc.password", shop.password());
    } else {
      configuration.getProperties().put("jakarta.persistence.nonJtaDataSource", dataSource());
    }
    try (SessionFactory factory = queues.waitsThenRuns(configuration::buildSessionFactory)) {
      List<Note> notes =
          queues.waitsThenRuns(
              () ->
                  factory.fromTransaction(
                      session -> {
                        for (int i = 0; i < 120; i++) {
                          session.persist(new Note());
                          if (i == 30) {
                            session.flush();
                          }
                        }
                        session
                            .createMutationQuery("update note set text = 'second'")
                            .executeUpdate();
                        session.clear();
                        return session.createSelectionQuery("from note", Note.class).list();
                      }));
      assertThat(notes).hasSize(120).allMatch(note -> note.text.equals("second"));
    }
    assertThat(shop.count("note")).isEqualTo(120);
    assertThat(queues.overdrafts()).isPositive();
  }

  @ParameterizedTest
  @EnumSource
  void jooq(EntryPoint entry) throws Exception {
    System.setProperty("org.jooq.no-logo", "true");
    System.setProperty("org.jooq.no-tips", "true");
    try (CloseableDSLContext byUrl = DSL.using(queues.url(shop), shop.user(), shop.password())) {
      DSLContext sql =
          entry == EntryPoint.URL ? byUrl : DSL.using(dataSource(), SQLDialect.POSTGRES);
      assertThat(sql.dialect()).isEqualTo(SQLDialect.POSTGRES);
      queues.waitsThenRuns(() -> sql.execute("CREATE TABLE note (id serial, text text)"));
      int id =
          queues.waitsThenRuns(
              () ->
                  sql.transactionResult(
                      transaction ->
                          transaction
                              .dsl()
                              .insertInto(table("note"), field("text"))
                              .values("first")
                              .returningResult(field("id", Integer.class))
                              .fetchSingle()
                              .value1()));
      assertThat(id).isOne();
      assertThat(queues.waitsThenRuns(() -> sql.fetchCount(table("note")))).isOne();
    }
  }

  @Test
  void flywayThroughThePlainUrlDriver() throws Exception {
    migrate(
        Flyway.configure()
            .driver("io.sluice.PlainUrlDriver")
            .dataSource(
                shop.url() + "?sluice.config=" + queues.config(), shop.user(), shop.password()));
    assertThat(DriverManager.drivers().map(Driver::getClass).map(Class::getName))
        .doesNotContain(PlainUrlDriver.class.getName());
  }

  @Test
  void flywayThroughTheDataSource() throws Exception {
    migrate(Flyway.configure().dataSource(dataSource()));
  }

  private void migrate(FluentConfiguration configuration) throws Exception {
    Path scripts = Files.createDirectory(folder.resolve("migrations"));
    Files.writeString(scripts.resolve("V1__create.sql"), "CREATE TABLE note (id int);");
    Files.writeString(scripts.resolve("V2__fill.sql"), "INSERT INTO note VALUES (1), (2);");
    Flyway flyway = configuration.locations("filesystem:" + scripts).load();

    assertThat(queues.waitsThenRuns(flyway::migrate).migrationsExecuted).isEqualTo(2);
    assertThat(shop.count("note")).isEqualTo(2);
  }

  @Test
  void liquibase() throws Exception {
    System.setProperty("liquibase.analytics.enabled", "false");
    Files.writeString(
        folder.resolve("changes.sql"),
        """
        --liquibase formatted sql
        --changeset shop:1
        CREATE TABLE note (id int);
        --changeset shop:2
        INSERT INTO note VALUES (1), (2);
        """);
    CommandScope update =
        new CommandScope("update")
            .addArgumentValue("changelogFile", "changes.sql")
            .addArgumentValue("driver", "io.sluice.SluiceDriver")
            .addArgumentValue("url", queues.url(shop))
            .addArgumentValue("username", shop.user())
            .addArgumentValue("password", shop.password())
            .setOutput(new ByteArrayOutputStream());
    Map<String, Object> files =
        Map.of(Scope.Attr.resourceAccessor.name(), new DirectoryResourceAccessor(folder));
    queues.waitsThenRuns(() -> Scope.child(files, update::execute));

    assertThat(shop.count("note")).isEqualTo(2);
    assertThat(shop.count("databasechangelog")).isEqualTo(2);
  }

  @Test
  void sqlLine() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
            CREATE TABLE note (text text);
            INSERT INTO note VALUES ('first');
            SELECT upper(text) FROM note;
            !columns note
            SLUICE SHOW QUEUES;
            """);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    SqlLine sqlLine = new SqlLine();
    sqlLine.setOutputStream(output);
    sqlLine.setErrorStream(output);
    String[] arguments = {
      "-u",
      queues.url(shop),
      "-n",
      shop.user(),
      "-p",
      shop.password(),
      "--outputformat=csv",
      "--historyfile=" + folder.resolve("history"),
      "--run=" + script
    };
    SqlLine.Status status =
        queues.waitsThenRuns(() -> sqlLine.begin(arguments, InputStream.nullInputStream(), false));

    assertThat(output.toString(UTF_8)).contains("'FIRST'", "'note','text'", "'only'");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
