package io.sluice.internal.policy;

import static io.sluice.internal.policy.Policies.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.policy.read.InvalidPolicyException.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarningsTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ; ",
      quoteCharacter = '`',
      textBlock =
          """
          'comment': 'all' ; 'user': 'bob' ; true
          'user': '.*' ; 'source': 'etl' ; true
          'user': 'b.*' ; 'user': 'bob|bill', 'source': 'etl' ; true
          'user': 'b.*' ; 'user': 'b.*' ; true
          'session.x': '1' ; 'tag.x': '1' ; true
          'statementType': 'ddl|call' ; 'statementType': 'DDL' ; true
          'user': 'b.*' ; 'user': 'bob|ann' ; false
          'user': 'bob', 'source': 'etl' ; 'user': 'bob' ; false
          'table': '.*' ; 'comment': 'all' ; false
          'tag.x': '1' ; 'tag.y': '1' ; false
          """)
  void aRuleBehindAWiderOneCanNeverMatch(String first, String second, boolean hidden)
      throws Exception {
    Policy policy =
        policy("{'rules': [{" + first + ", 'queues': []},\n{" + second + ", 'deny': 'No'}]}");
    assertThat(policy.warnings())
        .extracting(Fault::toString)
        .hasSize(hidden ? 1 : 0)
        .allMatch(text -> text.contains("line 2: rule 2 can never match: rule 1 (line 1)"));
  }

  @Test
  void findsWhatIsUnusedOrMistyped() throws Exception {
    Policy policy =
        policy(
            """
            {'queues': {'idle': {'dynamic': true},
                        'u.$USER': {'dynamic': true}},
             'reservations': {'empty': {}},
             'rules': [{'user': 'a | b', 'queues': ['u.$USER']},
                       {'sql': '.*\\bbig.*', 'queues': []}]}
            """);
    assertThat(policy.warnings())
        .extracting(warning -> warning.line() + " " + warning.problem().replace('"', '\''))
        .containsExactly(
            "1 no rule uses the queue 'idle'",
            "2 the queue 'u.$USER' has a $ that opens no variable",
            "3 no project uses the reservation 'empty'",
            "4 in rule 1, 'a | b' has spaces that a value must have too",
            "5 in rule 2, '.*\\u0008big.*' has a backspace");
  }

  @Test
  void noRulesRejectEverything() throws Exception {
    assertThat(policy("{'rules': []}").warnings()).singleElement().asString().contains("rejected");
  }
}
