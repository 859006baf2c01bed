package io.sluice.internal.policy;

import static io.sluice.internal.policy.Policies.READ;
import static io.sluice.internal.policy.Policies.chain;
import static io.sluice.internal.policy.Policies.fault;
import static io.sluice.internal.policy.Policies.faults;
import static io.sluice.internal.policy.Policies.policy;
import static io.sluice.internal.policy.Policies.request;
import static io.sluice.internal.policy.Policies.rules;
import static io.sluice.internal.policy.Policies.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.internal.policy.read.Durations;
import io.sluice.internal.policy.read.InvalidPolicyException.Fault;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyReaderTest {
  private static final String PLAIN =
      """
      {
        'queues': {'u.${USER}': {'maxConcurrent': 5, 'order': 'fair', 'partitioned': true,
                                 'rate': {'limit': 9, 'period': '1m'}}},
        'rules': [{'user': 'ann', 'assign': {'priority': 'batch'}, 'queues': ['u.${USER}']}]
      }
      """;

  static List<String> asPeopleSaveIt() {
    return List.of(
        "\uFEFF" + PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", " // why\n"),
        PLAIN.replace("]}]", ",],},],"),
        PLAIN.replaceAll("'([^']+)'", "' $1\\\\t'"),
        PLAIN.replace("maxConcurrent", "MAXCONCURRENT").replace("rules", "Rules"),
        PLAIN.replace("fair", "FAIR").replace("batch", "Batch").replace("1m", "60 S"),
        PLAIN.replace("5", "'5'").replace("9", "9.0").replace("true", "'True'"),
        PLAIN.replace("{'", "{'comment': 'x', 'comment': ['y'], 'description': 'z', '"),
        PLAIN.replace("'order'", "'maxQueued': null, 'order'"));
  }

  @ParameterizedTest
  @MethodSource("asPeopleSaveIt")
  void readsTheSame(String variant) throws Exception {
    Route expected = policy(PLAIN).route(user("ann"), READ);
    Route route = policy(variant).route(user("ann"), READ);
    assertThat(route.chain()).isNotEmpty().isEqualTo(expected.chain());
    assertThat(route.request()).isEqualTo(expected.request());
  }

  @Test
  void reportsEveryFaultAtOnceInTheOrderOfTheLines() {
    String json =
        """
        {
          'rules': [
            {'usr': 'bob', 'queues': ['globl']},
            {'source': '*etl*', 'queues': []}
          ],
          'queues': {
            'global': {'maxConcurent': 5},
            'u.${USERS}': {'maxConcurrent': 0},
            'global': {}
          }
        }
        """;
    assertThat(faults(json.replace("\n", "\r\n")))
        .extracting(Fault::file, Fault::line, fault -> fault.cure().replace('"', '\''))
        .containsExactly(
            tuple("queues.json", 3, "Did you mean 'user'?"),
            tuple("queues.json", 3, "Did you mean 'global'?"),
            tuple("queues.json", 4, "Write .* for any text."),
            tuple("queues.json", 7, "Did you mean 'maxConcurrent'?"),
            tuple("queues.json", 8, "Did you mean '${USER}'?"),
            tuple("queues.json", 8, "Choose one in that range."),
            tuple("queues.json", 9, "Keep either this one or the one on line 7."));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ; ",
      quoteCharacter = '`',
      textBlock =
          """
          `` ; it is empty
          // only this ; it is empty
          {} ; neither "rules" nor "reservations"
          [] ; the policy must be an object, not a list
          {'rules': [] ; it ends too early
          {'rules': [{'user': 'a ; it ends too early
          {'rules': []} {} ; more after the policy's end
          {'rules': [] 'queues': {}} ; Add the comma
          {rules: []} ; plain double quotes
          {'rules': [{'user': '\\d'}]} ; Write each backslash twice
          {'rules': [] } # why ; Start a comment with //
          {'rootGroups': [], 'selectors': []} ; resource groups
          {'rules': {}} ; "rules" must be a list, not an object
          {'rules': [], 'Rules': []} ; "rules" is repeated
          {'rules': [], 'queues': {'': {}}} ; "" is no name
          {'rules': [], 'queues': {'a\\n': {'dynamic': true}, 'a': {}}} ; "a" is repeated
          {'rules': [], 'queues': {'${PARTITION}': {'dynamic': true}}} ; "partitioned": true
          {'reservations': {'${USER}': {}}} ; has a variable
          {'reservations': {'prod': {}}, 'projects': {'p': {'reservation': 'Prod'}}} ; Did you mean "prod"?
          {'rules': [], 'projects': {'p': {'weight': 0}}} ; from 1 to 1000000, not "0"
          {'rules': [], 'projects': {'p': {'admins': []}}} ; unknown key "admins"
          {'rules': [], 'organization': {'weight': 2}} ; unknown key "weight"
          {'rules': [], 'organisation': {}} ; Did you mean "organization"?
          {'rules': [], 'organization': {'admins': 'dba'}} ; must be a list
          {'rules': [], 'organization': {'idleTimeout': -1}} ; must be a duration
          {'rules': [], 'organization': {'enforce': 'no'}} ; must be true or false
          """)
  void namesWhatIsWrongWithAFile(String json, String expected) {
    assertThat(fault(json)).startsWith("queues.json, line 1: ").contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ; ",
      quoteCharacter = '`',
      textBlock =
          """
          'maxQueued': 5 ; has no "maxConcurrent"
          'maxConcurrent': 1.5 ; whole number
          'maxConcurrent': 1.000 ; whole number
          'maxConcurrent': '1,000' ; whole number
          'maxConcurrent': 1e999999999 ; whole number
          'maxConcurrent': 4294967297 ; whole number
          'maxConcurrent': 1, 'maxQueued': -1 ; whole number from 0
          'maxConcurrent': 1, 'order': 'fiar' ; Did you mean "fair"?
          'maxConcurrent': 1, 'shared': true ; Set sluice.store
          'maxConcurrent': 1, 'rate': {'limit': 5} ; both a limit and a period
          'maxConcurrent': 1, 'rate': 5 ; must be an object
          'maxConcurrent': 1, 'rate': {'limit': 5, 'period': 60} ; one number and its unit
          """)
  void namesWhatIsWrongWithAQueue(String keys, String expected) {
    assertThat(fault("{'rules': [], 'queues': {'q': {" + keys + "}}}")).contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ; ",
      quoteCharacter = '`',
      textBlock =
          """
          'user': 'a' ; neither "queues" nor "deny"
          'deny': 'No', 'queues': [] ; both "deny" and "queues"
          'deny': false ; must be a reason
          'queues': 'a' ; must be a list
          'queues': ['a', 'a'] ; twice
          'queues': [], 'user': ['a', 'b'] ; Write "a|b|c"
          'queues': [], 'user': '(' ; Unclosed group
          'queues': [], 'sql': '(?!x).*' ; RE2 has no lookaround
          'queues': [], 'tag.': 'x' ; unknown key "tag."
          'queues': [], 'statementType': 'UPDATE|DELTE' ; Did you mean "DELETE"?
          'queues': [], 'statementType': 'DROP.*' ; Use SELECT, INSERT
          'queues': [], 'priority': 'low' ; Use interactive, batch
          'queues': [], 'assign': {'priority': 'low'} ; interactive or batch
          'queues': [], 'assign': {'user': 'x'} ; unknown key "user"
          'queues': [], 'queueTimeout': '0s' ; or -1 to never wait
          'queues': [], 'queueTimeout': '1h30m' ; one number and its unit
          'queues': [], 'maxRunTime': '366d' ; from 1ms to 365d
          """)
  void namesWhatIsWrongWithARule(String keys, String expected) {
    assertThat(fault(rules("{" + keys + "}"))).contains(expected);
  }

  @Test
  void slotsAndWaitingRoomAddUpWithoutOverflow() throws Exception {
    String huge = "{'maxConcurrent': 2147483647, 'maxQueued': 2147483647}";
    QueueSpec queue = policy("{'queues': {'q': " + huge + "}, 'rules': []}").queue("queue:q");
    assertThat(queue.maxConcurrent() + queue.maxQueued()).isEqualTo(2_000_000_000);
  }

  @Test
  void showsWhatCannotBeSeen() {
    assertThat(fault(rules("{'queues': ['a\u00a0']}"))).contains("\"a\\u00a0\" is not defined");
  }

  @Test
  void aQueueMayBeNamedLikeARemark() throws Exception {
    Policy policy =
        policy("{'queues': {'comment': {'maxConcurrent': 1}}, 'rules': [{'queues': ['comment']}]}");
    assertThat(chain(policy, request())).containsExactly("comment");
  }

  @Test
  void queuesAreSharedByDefaultWithAStore() throws Exception {
    String json =
        "{'queues': {'a': {'dynamic': true}, 'b': {'dynamic': true, 'shared': false}}, 'reservations': {'r': {}}}";
    assertThat(PolicyReader.read("f", json.replace('\'', '"'), true).queues())
        .extracting(QueueSpec::shared)
        .containsExactly(true, false, true, true);
  }

  @Test
  void chainsNeedNotFormATreeButMustNotFormACircle() throws Exception {
    String fork = "{'queues': ['c', 'a']},\n{'queues': ['c', 'b', 'a']}";
    assertThat(policy(rules(fork)).queues())
        .extracting(QueueSpec::name)
        .containsExactly("c", "b", "a");
    assertThat(fault(rules(fork + ",\n{'queues': ['b', 'c']}")).replace('"', '\''))
        .startsWith("queues.json, line 3: chains order queues in a circle")
        .contains("rule 2 (line 2) puts 'c' before 'b'", "rule 3 (line 3) puts 'b' before 'c'")
        .doesNotContain("'a'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1ms", "1500ms", "90s", "2m", "36h", "365d"})
  void durationsAreWrittenAsTheyAreRead(String text) {
    assertThat(Durations.format(Durations.parse(text))).isEqualTo(text);
  }
}
