package io.sluice.internal.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.sql.LockEffect;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.lex.Dialect;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TransactionTest {
  private static final List<String> STATEMENTS =
      List.of(
          "BEGIN TRANSACTION",
          "COMMIT",
          "ROLLBACK",
          "COMMIT AND CHAIN",
          "SET autocommit = 0",
          "SET autocommit = 1",
          "SELECT 1",
          "SELECT a FROM t",
          "UPDATE t SET a = 1",
          "SELECT pg_advisory_lock(1)",
          "SELECT pg_advisory_unlock(1)",
          "SELECT pg_advisory_unlock_all()");

  private final Random random = new Random(11);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # auto-commit | text | if it succeeds | if it fails
          false | COMMIT; UPDATE t                              | open pinned | open pinned
          false | ROLLBACK; SELECT a                            | open        | open
          false | UPDATE t; COMMIT; SELECT a                    | open        | open pinned
          false | UPDATE t; COMMIT                              | idle        | open pinned
          false | UPDATE t; COMMIT; SELECT 1                    | idle        | open pinned
          false | UPDATE t; COMMIT AND CHAIN                    | idle        | open pinned
          false | UPDATE t; SET autocommit=1; UPDATE t          | idle        | open pinned
          true  | COMMIT; UPDATE t                              | idle        | idle
          true  | COMMIT; BEGIN; UPDATE t                       | open pinned | open pinned
          true  | SET autocommit=0; UPDATE t; COMMIT; UPDATE t  | open pinned | open pinned
          true  | SET autocommit=0; UPDATE t; COMMIT            | idle        | open pinned
          true  | BEGIN; UPDATE t; COMMIT; UPDATE t             | idle        | open pinned
          true  | BEGIN; UPDATE t; COMMIT                       | idle        | open pinned
          true  | UPDATE t; BEGIN; SELECT a                     | open        | open
          true  | DO RELEASE_LOCK('a'); DO GET_LOCK('a', 1)     | pinned      | idle
          true  | DO GET_LOCK('a', 1); CALL p; DO RELEASE_LOCK('a') | idle    | pinned
          """)
  void aTextLeavesWhatItsStatementsDo(
      boolean autoCommit, String text, String succeeded, String failed) {
    SqlFacts sql = SqlFacts.of(text, Dialect.MYSQL);

    assertThat(state(run(new Transaction(autoCommit), sql, false))).isEqualTo(succeeded);
    assertThat(state(run(new Transaction(autoCommit), sql, true))).isEqualTo(failed);
  }

  @ParameterizedTest
  @CsvSource({
    "UPDATE t; BEGIN, open pinned",
    "SELECT a; BEGIN, open",
    "UPDATE t; COMMIT; BEGIN; SELECT a, open"
  })
  void onPostgresqlBeginTakesOverTheStatementsBeforeIt(String text, String expected) {
    SqlFacts sql = SqlFacts.of(text, Dialect.POSTGRESQL);

    assertThat(state(run(new Transaction(true), sql, false))).isEqualTo(expected);
  }

  @Test
  void sqlServerNeedsNoSemicolons() {
    SqlFacts sql = SqlFacts.of("UPDATE t SET a = 1 COMMIT SELECT a FROM t", Dialect.SQL_SERVER);

    assertThat(state(run(new Transaction(false), sql, false))).isEqualTo("open");
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "H2", "SQL_SERVER", "GENERIC"})
  void aTextOrBatchEqualsItsStatementsOneByOne(Dialect dialect) {
    for (int i = 0; i < 5000; i++) {
      boolean autoCommit = random.nextBoolean();
      List<String> before = statements(0);
      List<String> statements = statements(2);
      Transaction expected = oneByOne(new Transaction(autoCommit), before, dialect);
      Transaction actual = oneByOne(new Transaction(autoCommit), before, dialect);

      oneByOne(expected, statements, dialect);
      run(
          actual,
          random.nextBoolean() ? text(statements, dialect) : batch(statements, dialect),
          false);

      // Later statements bring out the state that has no accessor.
      for (String later : statements(3)) {
        assertThat(List.of(state(actual), actual.autoCommit(), actual.mayBeNested()))
            .as("auto-commit %s, %s, then %s", autoCommit, before, statements)
            .isEqualTo(List.of(state(expected), expected.autoCommit(), expected.mayBeNested()));
        oneByOne(expected, List.of(later), dialect);
        oneByOne(actual, List.of(later), dialect);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL", "SQL_SERVER"})
  void aFailureLeavesAtLeastWhatAnyFailingStatementWould(Dialect dialect) {
    for (int i = 0; i < 10_000; i++) {
      boolean autoCommit = random.nextBoolean();
      boolean isBatch = random.nextBoolean();
      List<String> before = statements(0);
      List<String> statements = statements(2);
      int failing = random.nextInt(statements.size());
      Transaction possible = oneByOne(new Transaction(autoCommit), before, dialect);
      Transaction actual = oneByOne(new Transaction(autoCommit), before, dialect);

      oneByOne(possible, statements.subList(0, failing), dialect);
      run(possible, SqlFacts.of(statements.get(failing), dialect), true);
      if ((isBatch || dialect == Dialect.SQL_SERVER) && random.nextBoolean()) {
        oneByOne(possible, statements.subList(failing + 1, statements.size()), dialect);
      }
      run(actual, isBatch ? batch(statements, dialect) : text(statements, dialect), true);

      String story = "auto-commit " + autoCommit + ", " + before + ", then " + statements;
      assertThat(actual.isOpen() || !possible.isOpen()).as("open: %s", story).isTrue();
      assertThat(actual.isPinned() || !possible.isPinned()).as("pinned: %s", story).isTrue();
    }
  }

  private List<String> statements(int atLeast) {
    return random
        .ints(atLeast + random.nextInt(5), 0, STATEMENTS.size())
        .mapToObj(STATEMENTS::get)
        .toList();
  }

  private static SqlFacts text(List<String> statements, Dialect dialect) {
    return SqlFacts.of(String.join("; ", statements), dialect);
  }

  /** Returns a batch of two texts, each of one or more of the statements. */
  private SqlFacts batch(List<String> statements, Dialect dialect) {
    int cut = 1 + random.nextInt(statements.size() - 1);
    return SqlFacts.ofBatch(
        Stream.of(statements.subList(0, cut), statements.subList(cut, statements.size()))
            .map(part -> text(part, dialect))
            .toList());
  }

  private static Transaction oneByOne(
      Transaction transaction, List<String> statements, Dialect dialect) {
    statements.forEach(statement -> run(transaction, SqlFacts.of(statement, dialect), false));
    return transaction;
  }

  /** Reports an execution as a session does. */
  private static Transaction run(Transaction transaction, SqlFacts sql, boolean failed) {
    if (!sql.isFree()) {
      transaction.starting(sql);
    }
    transaction.ended(sql, failed);
    if (!failed && sql.lockEffect() != LockEffect.NONE) {
      transaction.countLocks(sql);
    }
    return transaction;
  }

  private static String state(Transaction transaction) {
    if (transaction.isOpen()) {
      return transaction.isPinned() ? "open pinned" : "open";
    }
    return transaction.isPinned() ? "pinned" : "idle";
  }
}
