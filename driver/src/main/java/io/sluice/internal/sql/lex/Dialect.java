package io.sluice.internal.sql.lex;

import java.util.Locale;

/** A family of databases that quote and comment alike. */
public enum Dialect {
  POSTGRESQL,
  MYSQL,
  SQL_SERVER,
  ORACLE,
  SQLITE,
  H2,
  GENERIC;

  /** The dialect of the real driver's URL, behind any wrapping drivers such as p6spy. */
  public static Dialect of(String realJdbcUrl) {
    int start = 0;
    for (int at = 0; at < realJdbcUrl.length(); at++) {
      char c = realJdbcUrl.charAt(at);
      if (c == ':') {
        Dialect dialect = ofScheme(realJdbcUrl.substring(start, at).toLowerCase(Locale.ROOT));
        if (dialect != GENERIC) {
          return dialect;
        }
        start = at + 1;
      } else if (!Character.isLetterOrDigit(c) && c != '-' && c != '_' && c != '+') {
        break;
      }
    }
    return GENERIC;
  }

  private static Dialect ofScheme(String scheme) {
    return switch (scheme) {
      case "postgresql", "postgres", "pgsql", "postgis", "redshift", "duckdb" -> POSTGRESQL;
      case "yugabytedb", "cockroachdb", "edb", "timescaledb" -> POSTGRESQL;
      case "mysql", "mysql+srv", "mariadb", "singlestore", "tidb" -> MYSQL;
      case "sqlserver", "jtds", "sybase" -> SQL_SERVER;
      case "oracle" -> ORACLE;
      case "sqlite" -> SQLITE;
      case "h2" -> H2;
      default -> GENERIC;
    };
  }

  /** Whether the database takes {@code ann} and {@code ANN} for one user. */
  public boolean foldsUserNames() {
    return this == H2 || this == ORACLE;
  }

  boolean nestsComments() {
    return this == POSTGRESQL || this == SQL_SERVER || this == H2;
  }

  boolean endsLinesAtCarriageReturn() {
    return this != MYSQL && this != SQLITE && this != ORACLE;
  }

  boolean quotesWithDollars() {
    return this == POSTGRESQL || this == H2 || this == GENERIC;
  }

  boolean quotesWithBrackets() {
    return this == SQL_SERVER || this == SQLITE;
  }

  boolean quotesWithBackticks() {
    return this == MYSQL || this == SQLITE || this == H2 || this == GENERIC;
  }
}
