package io.sluice.internal.store.postgres;

import io.sluice.internal.store.StoreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Checks that a database can be a store, and brings its schema up to date. */
final class Schema {
  /** The number of scripts in {@code migrations}. A script that has been released never changes. */
  private static final int VERSION = 1;

  /** The scripts in {@code functions}. They hold no data, and are run again after any migration. */
  private static final List<String> FUNCTIONS = List.of("order", "claims", "exchange");

  private static final int OLDEST_SERVER = 15;

  private final StoreConnector connector;
  private final Statement statement;

  private Schema(StoreConnector connector, Statement statement) {
    this.connector = connector;
    this.statement = statement;
  }

  static void prepare(StoreConnector connector, Connection connection)
      throws SQLException, StoreException {
    try (Statement statement = connection.createStatement()) {
      Schema schema = new Schema(connector, statement);
      if (schema.inspect().version() < VERSION) {
        schema.migrate();
      }
      schema.checkGrants();
    }
  }

  /** Changes nothing, and refuses a schema that {@link #prepare} would migrate. */
  static boolean exists(StoreConnector connector, Connection connection)
      throws SQLException, StoreException {
    try (Statement statement = connection.createStatement()) {
      Schema schema = new Schema(connector, statement);
      int version = schema.inspect().version();
      if (version > 0 && version < VERSION) {
        throw schema.refusal("has the schema of an older Sluice. Use that version to look at it");
      }
      return version > 0;
    }
  }

  private record Found(boolean exists, int version) {}

  private Found inspect() throws SQLException, StoreException {
    boolean exists;
    try (ResultSet row = first(Scripts.read("inspect"))) {
      if (row.getBoolean("standby")) {
        throw refusal("is a standby. Point sluice.store at the primary");
      }
      int server = row.getInt("server_version");
      if (server < OLDEST_SERVER) {
        throw refusal("runs PostgreSQL " + server + ", and needs " + OLDEST_SERVER + " or later");
      }
      exists = row.getBoolean("has_schema");
      if (!row.getBoolean("has_migrations")) {
        return new Found(exists, 0);
      }
    }
    try (ResultSet row = first("SELECT max(version) FROM sluice.migrations")) {
      int version = row.getInt(1);
      if (version > VERSION) {
        throw refusal(
            "has schema version %d, and this Sluice knows only %d. Upgrade Sluice"
                .formatted(version, VERSION));
      }
      return new Found(exists, version);
    }
  }

  /** Of the processes that start together one migrates, and the others then find it done. */
  private void migrate() throws SQLException, StoreException {
    statement.execute(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(1936487786, 0)");
    Found found = inspect();
    if (!found.exists()) {
      statement.execute("CREATE SCHEMA sluice");
    }
    if (found.version() == 0) {
      statement.execute("CREATE TABLE sluice.migrations (version int PRIMARY KEY)");
    }
    for (int version = found.version() + 1; version <= VERSION; version++) {
      statement.execute(Scripts.read("migrations/" + version));
      statement.execute("INSERT INTO sluice.migrations VALUES (" + version + ")");
    }
    for (String script : found.version() < VERSION ? FUNCTIONS : List.<String>of()) {
      statement.execute(Scripts.read("functions/" + script));
    }
    statement.execute("COMMIT");
  }

  /** Now, as a missing grant would otherwise look like an outage when it is first needed. */
  private void checkGrants() throws SQLException, StoreException {
    try (ResultSet row = first(Scripts.read("missing-grants"))) {
      String missing = row.getString(1);
      if (missing != null) {
        throw refusal("has not granted sluice.storeUser " + missing + ". See docs/store.md");
      }
    }
  }

  private ResultSet first(String query) throws SQLException {
    ResultSet rows = statement.executeQuery(query);
    rows.next();
    return rows;
  }

  private StoreException refusal(String problem) {
    return new StoreException(connector.describe(problem));
  }
}
