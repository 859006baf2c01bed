package io.sluice.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.sql.lex.Dialect;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          POSTGRESQL | a b s.b  | SELECT x.* FROM A x JOIN s."B" y ON x.i = y.i
          POSTGRESQL | a b      | SELECT 1 FROM a; DELETE FROM b
          POSTGRESQL | b        | no such statement; DELETE FROM b
          POSTGRESQL | a        | SELECT $x$ FROM b $x$, E'\\'' /* /* */ c */ FROM a WHERE i = $1
          POSTGRESQL | a        | WITH w AS (SELECT * FROM a) SELECT * FROM w
          POSTGRESQL | a        | WITH RECURSIVE w AS (SELECT i FROM a UNION SELECT i FROM w) SELECT * FROM w
          POSTGRESQL | a        | WITH a AS (SELECT * FROM a) SELECT * FROM a
          POSTGRESQL | a        | WITH a AS (SELECT 1) DELETE FROM a
          POSTGRESQL | a        | SELECT * FROM (SELECT * FROM a) a
          POSTGRESQL | a        | SELECT * FROM (WITH a AS (SELECT 1) SELECT * FROM a) x, a
          POSTGRESQL | a        | WITH w AS (DELETE FROM a RETURNING *) SELECT * FROM w
          POSTGRESQL | a b      | INSERT INTO a VALUES (1, 2), (1, (SELECT max(i) FROM b))
          POSTGRESQL | a b      | UPDATE a SET i = 1 WHERE j IN (SELECT j FROM b) OR k = -1
          POSTGRESQL | a b      | SELECT * FROM a ORDER BY (SELECT i FROM b)
          POSTGRESQL | a        | SELECT d::date, j ->> 'k' FROM a WHERE d > now() - INTERVAL '1 day' AND d < DATE '2020-01-01' LIMIT 5 FOR UPDATE SKIP LOCKED
          POSTGRESQL | a        | INSERT INTO a (i, j) VALUES (?, ?) ON CONFLICT (i) DO UPDATE SET j = 1 RETURNING i
          POSTGRESQL | a        | EXPLAIN ANALYZE SELECT * FROM a
          POSTGRESQL | a        | EXPLAIN (ANALYZE, BUFFERS) DELETE FROM a
          POSTGRESQL | a        | TABLE a
          POSTGRESQL | a        | DELETE FROM ONLY a
          POSTGRESQL | a        | DROP TABLE IF EXISTS a
          POSTGRESQL | a b      | DROP TABLE a, b
          POSTGRESQL | a b      | TRUNCATE a, b
          POSTGRESQL | a        | ALTER TABLE a ADD COLUMN n numeric(10, 2)
          POSTGRESQL | a        | CREATE INDEX i ON a (n)
          POSTGRESQL | a b      | CREATE TABLE a AS SELECT * FROM b
          H2         | a b      | MERGE INTO a USING b ON (a.i = b.i) WHEN MATCHED THEN UPDATE SET j = 1
          H2         | a        | SELECT * FROM a WHERE d = {d '2020-01-01'} AND t < {ts '2020-01-01 00:00:00'}
          MYSQL      | a s.a    | SELECT "x" FROM `s`.`a` LIMIT 1, 2 # FROM b
          MYSQL      | a        | SELECT /*!40001 SQL_NO_CACHE */ * FROM a
          MYSQL      | a        | SELECT * FROM a LOCK IN SHARE MODE
          SQL_SERVER | a dbo.a  | SELECT TOP 5 * FROM [dbo].[a] WITH (NOLOCK) WHERE n = N'x'
          SQL_SERVER | a        | SET NOCOUNT ON DELETE FROM a
          ORACLE     | a        | SELECT q'[']' FROM a WHERE i = :1
          """)
  void findsTheTables(Dialect dialect, String expected, String sql) {
    assertThat(String.join(" ", new TreeSet<>(SqlFacts.of(sql, dialect).tables())))
        .as(sql)
        .isEqualTo(expected);
  }

  @Test
  void valuesDoNotCountTowardsTheSizeLimit() {
    assertThat(
            tables(
                "INSERT INTO a VALUES "
                    + "(1, 'x', NULL), (-2, 'y', now()), ".repeat(20_000)
                    + "(3, '', 4)"))
        .containsOnly("a");
    assertThat(tables("SELECT * FROM a WHERE i IN (" + "7, -8, ".repeat(50_000) + "9)"))
        .containsOnly("a");
    assertThat(tables("SELECT '" + "x".repeat(100_000) + "'\n\n\n\nFROM a")).containsOnly("a");
  }

  @Test
  void walksALongCondition() {
    assertThat(tables("SELECT * FROM a WHERE " + "i=1 OR ".repeat(4000) + "i IN (SELECT i FROM b)"))
        .containsOnly("a", "b");
  }

  @Test
  void givesUpPastItsLimits() {
    assertThat(tables("SELECT " + "(".repeat(5000) + "1" + ")".repeat(5000) + " FROM a")).isEmpty();
    assertThat(tables("SELECT " + "i + ".repeat(50_000) + "1 FROM a")).isEmpty();
    assertThat(tables("SELECT * FROM a WHERE b = 'open")).isEmpty();
  }

  @Test
  void stopsBacktracking() {
    for (String open : new String[] {"(", "f(", "(SELECT ", "CASE WHEN (", "(a, ", "a[", "CAST("}) {
      assertThat(tables("SELECT " + open.repeat(15) + "1 1 1 FROM a")).isEmpty();
      assertThat(tables("SELECT " + open.repeat(30) + "1 1 1 FROM a")).isEmpty();
    }
  }

  private static Set<String> tables(String sql) {
    return SqlFacts.of(sql, Dialect.POSTGRESQL).tables();
  }
}
