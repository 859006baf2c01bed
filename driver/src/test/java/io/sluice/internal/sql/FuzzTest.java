package io.sluice.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Lexer;
import io.sluice.internal.sql.lex.Token;
import io.sluice.internal.sql.lex.TokenCursor;
import io.sluice.internal.sql.lex.TokenSkipper;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FuzzTest {
  private static final String SECRET = "hunter2";
  private static final List<String> MARKS =
      List.of(
          "'", "''", "\"", "`", "[", "]", "\\", "$", "$$", "$a$", "/*", "*/", "/*!", "--", "-- ",
          "//", "#", "\n", "\r", ";", "(", ")", ",", " ", "*", "/", "=", ":", "%", "@", ".", "{",
          "\uD83D", "\0");
  private static final List<String> WORDS =
      List.of(
          "E",
          "q",
          "N",
          "0x",
          "1e",
          "1",
          ".",
          "é",
          "?",
          "sluice.a",
          "\\u12",
          "%zz",
          "t",
          "password");

  private static final List<Token> TOKENS = List.of(Token.values());

  private final Random random = new Random(20_270_104);

  @ParameterizedTest
  @EnumSource
  void anyTextCanBeRead(Dialect dialect) {
    for (int i = 0; i < 10_000; i++) {
      String sql = anyText();
      SqlFacts facts = SqlFacts.of(sql, dialect);
      assertThat(facts.has(facts.type())).isTrue();
      assertThat(facts.masked(20).length()).isLessThanOrEqualTo(20);
      assertThat(facts.pairs().isEmpty() || facts.hasComments()).isTrue();
      assertThat(SqlFacts.of(" " + sql, dialect).fingerprint()).isEqualTo(facts.fingerprint());
      if (i % 50 == 0) {
        assertThat(facts.tables()).doesNotContainNull();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void maskingShowsNoLiteralEvenOfATextCutShort(Dialect dialect) {
    for (int i = 0; i < 5000; i++) {
      String sql =
          "SELECT "
              + literal(dialect, noise() + SECRET + noise())
              + ", "
              + literal(dialect, SECRET);
      for (String text : List.of(sql, sql.substring(0, random.nextInt(sql.length())))) {
        assertThat(SqlFacts.of(text, dialect).masked(500)).as(text).doesNotContain("hunt");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void noLiteralHidesAWriteBesideIt(Dialect dialect) {
    for (int i = 0; i < 5000; i++) {
      String sql =
          "SELECT "
              + literal(dialect, noise())
              + "; DELETE FROM t; SELECT "
              + literal(dialect, noise());
      SqlFacts facts = SqlFacts.of(sql, dialect);
      assertThat(facts.type()).as(sql).isEqualTo(StatementType.DELETE);
      assertThat(facts.isFree() || facts.isPlainRead()).as(sql).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource
  void skimmingStopsAtATokenAndPassesNoneThatMatters(Dialect dialect) {
    for (int i = 0; i < 30_000; i++) {
      String sql = "a " + anyText();
      long stop = TokenSkipper.skip(sql, Lexer.next(sql, 0, dialect), dialect);
      TokenCursor in = new TokenCursor(sql, 0, dialect);
      for (; in.start() < Lexer.start(stop); in.take()) {
        assertThat(in.token().affectsScan() || in.token() == Token.SEMICOLON).as(sql).isFalse();
      }
      assertThat(Lexer.lexeme(in.token(), in.start(), in.end())).as(sql).isEqualTo(stop);
    }
  }

  @Test
  void seesEachWriteThatH2Runs() throws SQLException {
    int writes = 0;
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t AS SELECT 0 n");
      for (int i = 0; i < 10_000; i++) {
        String sql =
            "SELECT 1 " + noise() + "; UPDATE t SET n = n + 1 " + pick(List.of("", "--")) + noise();
        try {
          statement.execute(sql);
        } catch (SQLException e) {
          // Most of these texts are not SQL.
        }
        try (ResultSet count = statement.executeQuery("SELECT n FROM t")) {
          count.next();
          if (count.getInt(1) != writes) {
            writes = count.getInt(1);
            assertThat(SqlFacts.of(sql, Dialect.H2).has(StatementType.UPDATE)).as(sql).isTrue();
          }
        }
      }
    }
    assertThat(writes).isGreaterThan(100);
  }

  /** Anything worse than linear would not finish, and recursion would overflow. */
  @ParameterizedTest
  @ValueSource(
      strings = {"(", "/* ", "\\'", "$a$ $b ", "SET a;", "EXEC a ", "BEGIN ", "/*a=b*/", "1,"})
  void readsTenMegabytes(String piece) {
    String sql = "DELETE FROM t;" + piece.repeat(10_000_000 / piece.length());
    Dialect dialect = piece.startsWith("EXEC") ? Dialect.SQL_SERVER : Dialect.POSTGRESQL;
    SqlFacts facts = SqlFacts.of(sql, dialect);
    assertThat(facts.has(StatementType.DELETE)).isTrue();
    assertThat(facts.masked(100)).startsWith("DELETE FROM t;");
    assertThat(facts.fingerprint()).isNotZero();
    assertThat(facts.pairs().size()).isLessThan(2);
    assertThat(facts.tables()).contains("t");
  }

  private String anyText() {
    StringBuilder sql = new StringBuilder();
    for (int n = random.nextInt(16); n > 0; n--) {
      sql.append(random.nextBoolean() ? " " : "")
          .append(
              switch (random.nextInt(3)) {
                case 0 -> pick(MARKS);
                case 1 -> pick(WORDS);
                default -> pick(TOKENS);
              });
    }
    return sql.toString();
  }

  /** The value in one of the dialect's ways to quote a string. */
  private String literal(Dialect dialect, String value) {
    String escaped = value.replace("\\", "\\\\").replace("'", "\\'");
    List<String> forms = new ArrayList<>();
    forms.add("'" + (dialect == Dialect.MYSQL ? escaped : value.replace("'", "''")) + "'");
    forms.add("N" + forms.get(0));
    switch (dialect) {
      case POSTGRESQL -> forms.addAll(List.of("E'" + escaped + "'", "$z$" + value + "$z$"));
      case MYSQL -> forms.add('"' + escaped.replace("\"", "\"\"") + '"');
      case ORACLE -> forms.add("q'<" + value + ">'");
      case H2 -> forms.add("$$" + value.replace("$", "") + "$$");
      default -> {}
    }
    return pick(forms);
  }

  private String noise() {
    StringBuilder noise = new StringBuilder();
    for (int n = random.nextInt(5); n > 0; n--) {
      noise.append(pick(MARKS));
    }
    return noise.toString();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
