package io.sluice.internal.sql;

import static io.sluice.internal.sql.lex.Dialect.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.sql.lex.Dialect;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The masked text, the fingerprint and the comments' pairs. */
class TextViewsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          H2         | /* a */ SELECT  t1.a, 'x', -1.5e3, 0xFF /* b */ FROM t1 | SELECT t1.a, ?, -?, ? FROM t1
          POSTGRESQL | SELECT E'a\\'b', $t$ x $t$, $1, "Name" | SELECT ?, ?, $1, "Name"
          POSTGRESQL | SELECT 'it\\'s', 'b', 'it\\'s'         | SELECT ?
          POSTGRESQL | SELECT a LIKE 'x' ESCAPE '\\' FROM t   | SELECT a LIKE ? ESCAPE ? FROM t
          POSTGRESQL | SELECT 'a, 'hunter2' FROM t            | SELECT ?
          POSTGRESQL | SELECT password FROM secrets WHERE password IS NULL | SELECT password FROM secrets WHERE password IS NULL
          POSTGRESQL | CREATE TABLE u (password text)         | CREATE TABLE u (password text)
          MYSQL      | SELECT "x", `y` FROM t                 | SELECT ?, `y` FROM t
          MYSQL      | SET PASSWORD FOR ann = 'x'             | SET PASSWORD FOR ann = ?
          SQLITE     | INSERT INTO "t" VALUES ("hunter2")     | INSERT INTO "t" VALUES (?)
          ORACLE     | CREATE USER a IDENTIFIED BY 1hunter#2 QUOTA 1 | CREATE USER a IDENTIFIED BY ? QUOTA ?
          ORACLE     | ALTER USER a IDENTIFIED BY "new" REPLACE old  | ALTER USER a IDENTIFIED BY ? REPLACE ?
          SQLITE     | PRAGMA key = hunter2                   | PRAGMA key = ?
          ORACLE     | ALTER USER a IDENTIFIED BY password    | ALTER USER a IDENTIFIED BY ?
          H2         | CREATE USER a PASSWORD "hunter2" ADMIN | CREATE USER a PASSWORD ? ADMIN
          GENERIC    | ALTER USER a SET db_password = hunter2 | ALTER USER a SET db_password = ?
          """)
  void masksLiteralsAndPasswords(Dialect dialect, String sql, String expected) {
    assertThat(SqlFacts.of(sql, dialect).masked(200)).isEqualTo(expected);
  }

  @Test
  void cutsTheMaskedTextToItsLength() {
    SqlFacts facts = facts("SELECT a FROM t");
    assertThat(facts.masked(Integer.MAX_VALUE)).isEqualTo(facts.masked(15)).isEqualTo(facts.sql());
    assertThat(facts.masked(11)).isEqualTo("SELECT a...");
    assertThat(facts.masked(0)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT a FROM t WHERE b=1             | /* c */ select A  from T where B = -2.5; -- d
          SELECT a FROM t WHERE b IN (1)        | SELECT a FROM t WHERE b IN ('x', ?, NULL)
          SELECT a FROM t WHERE b IN (?::int)   | SELECT a FROM t WHERE b IN (?::int, ?::int)
          INSERT INTO t VALUES (1, now())       | INSERT INTO t VALUES (2, now()), (3, now())
          DELETE FROM t WHERE a = 1             | DELETE FROM t WHERE a = 2; DELETE FROM t WHERE a = 3
          """)
  void oneShapeHasOneFingerprint(String first, String second) {
    assertThat(facts(first).fingerprint()).isEqualTo(facts(second).fingerprint());
  }

  @Test
  void otherShapesHaveOtherFingerprints() {
    assertThat(
            List.of(
                "SELECT a FROM t1",
                "SELECT a FROM t2",
                "SELECT ab FROM t1",
                "SELECT a, b FROM t1",
                "SELECT f(a) FROM t1",
                "SELECT f(b) FROM t1",
                "SELECT a FROM t1 WHERE b = 1",
                "SELECT a FROM t1 WHERE b > 1"))
        .extracting(sql -> facts(sql).fingerprint())
        .doesNotHaveDuplicates();
  }

  @Test
  void readsHintsAndSqlcommenter() {
    SqlFacts facts =
        facts("/* Sluice.Priority='batch' */ SELECT 1; /*route='%2Fa%20b+c',q='it\\'s',p='100%'*/");
    assertThat(facts.hasHints()).isTrue();
    assertThat(facts.pairs())
        .isEqualTo(Map.of("sluice.priority", "batch", "route", "/a b+c", "q", "it's", "p", "100%"));
  }

  @Test
  void readsMetabase() {
    SqlFacts facts =
        facts("-- Metabase:: userID: 7 queryType: MBQL queryHash: 9f\nSELECT a FROM t");
    assertThat(facts.hasHints()).isFalse();
    assertThat(facts.pairs())
        .isEqualTo(Map.of("userID", "7", "queryType", "MBQL", "queryHash", "9f"));
  }

  @Test
  void readsJson() {
    assertThat(
            facts("-- Looker Query Context '{\"user_id\":7,\"slug\":\"a\\u0062\"}'\nSELECT 1")
                .pairs())
        .isEqualTo(Map.of("user_id", "7", "slug", "ab"));
    assertThat(
            facts("SELECT 1 /* {\"app\": \"dbt\", \"x\": null, \"n\": {\"id\": \"a=b\"}} */")
                .pairs())
        .isEqualTo(Map.of("app", "dbt", "id", "a=b"));
  }

  @Test
  void takesNoPairsFromLiteralsInnerCommentsOrProse() {
    SqlFacts inner = facts("SELECT /* sluice.a='b' */ '/* sluice.c=''d'' */'");
    assertThat(inner.hasComments()).isFalse();
    assertThat(inner.hasHints()).isFalse();
    assertThat(inner.pairs()).isEmpty();
    assertThat(facts("-- note: it's slow\nSELECT sluice.a FROM t").pairs()).isEmpty();
    assertThat(facts("-- note\nSELECT sluice.a FROM t").hasHints()).isFalse();
  }

  @Test
  void tagsAreCappedAndNeverCrowdOutHints() {
    String tags =
        IntStream.range(0, 1000).mapToObj(i -> "k" + i + "='v'").collect(Collectors.joining(","));
    Map<String, String> pairs =
        facts("SELECT 1 /* long='" + "x".repeat(9999) + "'," + tags + ",sluice.partition=a */")
            .pairs();
    assertThat(pairs).hasSize(CommentPairs.MAX_PAIRS + 1).containsEntry("sluice.partition", "a");
    assertThat(pairs.get("long")).hasSize(CommentPairs.MAX_VALUE_LENGTH);
  }

  private static SqlFacts facts(String sql) {
    return SqlFacts.of(sql, POSTGRESQL);
  }
}
