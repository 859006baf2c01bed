package io.sluice.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.sql.lex.Dialect;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StatementScannerTest {
  @ParameterizedTest(name = "{0}: {2}")
  @CsvFileSource(resources = "statements.txt", delimiter = '|', quoteCharacter = '~')
  void readsEachStatementOfTheTable(String dialects, String expected, String sql) {
    List<Dialect> all =
        dialects.equals("all")
            ? List.of(Dialect.values())
            : Stream.of(dialects.split(" ")).map(Dialect::valueOf).toList();
    for (Dialect dialect : all) {
      String text = sql.replace("<LF>", "\n").replace("<CR>", "\r");
      assertThat(describe(SqlFacts.of(text, dialect)))
          .as("%s: %s", dialect, sql)
          .isEqualTo(expected);
    }
  }

  /** Free, plain or pins; the type; any other types; any effects. */
  private static String describe(SqlFacts facts) {
    assertThat(facts.isPlainRead() || !facts.isFree()).isTrue();
    StringBuilder out =
        new StringBuilder(facts.isFree() ? "free" : facts.isPlainRead() ? "plain" : "pins");
    out.append(' ').append(facts.type());
    Arrays.stream(StatementType.values())
        .filter(type -> type != facts.type() && facts.has(type))
        .forEach(type -> out.append('+').append(type));
    if (facts.transactionEffect() != TransactionEffect.NONE) {
      out.append(' ').append(facts.transactionEffect());
    }
    if (facts.lockEffect() != LockEffect.NONE) {
      out.append(' ').append(facts.lockEffect());
    }
    return out.toString();
  }

  @ParameterizedTest
  @EnumSource
  void nothingIsFree(Dialect dialect) {
    for (String sql : Arrays.asList(null, "", " ;\n; ", "\uFEFF", "/* a */ -- b")) {
      assertThat(describe(SqlFacts.of(sql, dialect))).isEqualTo("free OTHER");
    }
  }

  @Test
  void passesOverAByteOrderMarkAndUnusualSpaces() {
    assertThat(describe(SqlFacts.of("\uFEFFDELETE\u00A0FROM t", Dialect.H2)))
        .isEqualTo("pins DELETE");
  }

  @Test
  void findsACommandAfterComments() {
    SqlFacts facts = SqlFacts.of("/* x */ sluice show queues", Dialect.H2);
    assertThat(facts.isCommand()).isTrue();
    assertThat(facts.commandStart()).isEqualTo(8);
    for (String sql : List.of("sluices", "SELECT sluice", "'SLUICE'", "-- SLUICE")) {
      assertThat(SqlFacts.of(sql, Dialect.H2).isCommand()).as(sql).isFalse();
    }
  }

  @Test
  void aBatchIsItsPartsInTurn() {
    SqlFacts batch =
        batch("/* a='1' */ BEGIN", "UPDATE t SET a = 1 -- x", "DELETE FROM u /* b='2' */");
    assertThat(describe(batch)).isEqualTo("pins DELETE+UPDATE BEGIN");
    assertThat(batch.masked(100)).isEqualTo("BEGIN ;UPDATE t SET a = ? ;DELETE FROM u");
    assertThat(batch.pairs()).containsOnlyKeys("a", "b");
    assertThat(batch.tables()).containsOnly("t", "u");
    assertThat(batch().isFree()).isTrue();
    assertThat(batch("", "SET a = 1", "COMMIT").isFree()).isTrue();
  }

  @Test
  void anOpenQuoteInABatchHidesNoLaterPart() {
    SqlFacts batch = batch("SELECT 'a", "DELETE FROM t WHERE a = 'hunter2' AND b = 'c");
    assertThat(batch.has(StatementType.DELETE)).isTrue();
    assertThat(batch.masked(100)).isEqualTo("SELECT ?");
  }

  private static SqlFacts batch(String... parts) {
    return SqlFacts.ofBatch(Stream.of(parts).map(sql -> SqlFacts.of(sql, Dialect.H2)).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "jdbc:postgresql://db/shop, POSTGRESQL",
    "jdbc:duckdb:, POSTGRESQL",
    "jdbc:redshift:iam://db, POSTGRESQL",
    "jdbc:p6spy:mariadb://db, MYSQL",
    "jdbc:aws-wrapper:mysql://db, MYSQL",
    "jdbc:otel:sqlserver://db;user=a, SQL_SERVER",
    "jdbc:oracle:thin:@db:1521:x, ORACLE",
    "jdbc:sqlite::memory:, SQLITE",
    "JDBC:H2:mem:mysql:, H2",
    "jdbc:trino://mysql:8080, GENERIC",
    "'', GENERIC"
  })
  void knowsTheDialectFromTheUrl(String url, Dialect expected) {
    assertThat(Dialect.of(url)).isEqualTo(expected);
  }
}
