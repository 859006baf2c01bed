package io.sluice.internal.policy;

import static io.sluice.internal.policy.Policies.READ;
import static io.sluice.internal.policy.Policies.chain;
import static io.sluice.internal.policy.Policies.policy;
import static io.sluice.internal.policy.Policies.request;
import static io.sluice.internal.policy.Policies.rules;
import static io.sluice.internal.policy.Policies.sql;
import static io.sluice.internal.policy.Policies.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.Priority;
import io.sluice.internal.policy.EffectiveOption.Level;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.policy.match.Rule;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ; ",
      quoteCharacter = '`',
      textBlock =
          """
          'user': 'bob' ; user ; bob ; true
          'user': 'bob' ; user ; bobby ; false
          'user': 'bob' ; user ; BOB ; false
          'user': 'bob|root' ; user ; root ; true
          'user': '(?!svc).*' ; user ; svc1 ; false
          'user': '' ; user ; anyone ; true
          'user': null ; user ; anyone ; true
          'user': ' bob ' ; user ; bob ; true
          'user': 1234 ; user ; 1234 ; true
          'source': '^$' ; user ; ann ; true
          'source': '.+' ; user ; ann ; false
          'source': 'etl-\\\\d+' ; source ; etl-42 ; true
          'project': 'ann' ; user ; ann ; true
          'project': 'ann' ; project ; finance ; false
          'priority': 'Batch' ; priority ; BATCH ; true
          'priority': 'b.*' ; priority ; INTERACTIVE ; false
          'partition': '' ; partition ; acme ; false
          'partition': 'eu-.*' ; partition ; eu-7 ; true
          'tag.team': 'red' ; team ; red ; true
          'TAG.team': 'red' ; team ; red ; true
          'tag.Team': 'red' ; team ; red ; false
          'session.big': true ; big ; true ; true
          'session.big': '^$' ; user ; ann ; true
          'session.big': '(?!true).*' ; big ; true ; false
          'session.big': '(?!true).*' ; big ; no ; true
          'session.big': '[a-z&&[^n]]+' ; big ; yes ; true
          'user': 'ann', 'source': 'x' ; source ; y ; false
          """)
  void conditionOnTheRequest(String condition, String part, String value, boolean holds)
      throws Exception {
    Policy policy = policy(rules("{" + condition + ", 'queues': ['a']}, {'queues': ['b']}"));
    assertThat(chain(policy, request(part, value))).containsExactly(holds ? "a" : "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ; ",
      quoteCharacter = '`',
      textBlock =
          """
          'statementType': 'delete' ; SELECT 1; DELETE FROM t ; true
          'statementType': 'INSERT|UPDATE' ; SELECT * FROM t ; false
          'statementType': 'D.*' ; CREATE TABLE t (a int) ; true
          'table': 'Orders' ; SELECT * FROM users u JOIN shop.ORDERS o ON u.id = o.id ; true
          'table': 'shop\\\\..*' ; SELECT * FROM shop.orders ; true
          'table': 'order' ; SELECT * FROM orders ; false
          'table': '.*' ; FROBNICATE 7 ; false
          'sql': 'SELECT.*big' ; ~  SELECT *~FROM big~ ; true
          'sql': 'big' ; SELECT * FROM big ; false
          'sql': 'SELECT.*' ; select * from big ; false
          'sql': '(?i)SELECT.*' ; select * from big ; true
          """)
  void conditionOnTheSql(String condition, String text, boolean holds) throws Exception {
    Policy policy = policy(rules("{" + condition + ", 'queues': ['a']}, {'queues': ['b']}"));
    Route route = policy.route(request(), sql(text.replace('~', '\n')));
    assertThat(chain(route)).containsExactly(holds ? "a" : "b");
  }

  @Test
  void candidatesEndWithTheFirstRuleThatIgnoresSql() throws Exception {
    Policy policy =
        policy(
            rules(
                """
                {'statementType': 'DDL', 'deny': 'No'},
                {'user': 'bob', 'queues': ['a']},
                {'table': 't', 'queues': ['b']}
                """));
    assertThat(policy.candidates(user("bob"))).extracting(Rule::number).containsExactly(1, 2);
    assertThat(policy.candidates(user("ann"))).extracting(Rule::number).containsExactly(1, 3, 0);
    Route route = policy.route(user("ann"), READ);
    assertThat(route.rejection()).isEqualTo("no rule matches");
    assertThat(route.chain()).isEmpty();
  }

  @Test
  void valuesStayTextInNames() throws Exception {
    String name = "$q.${user}/${SOURCE}/${PROJECT}/${TAG.team}${";
    Policy policy =
        policy(
            "{'queues': {'%s': {'dynamic': true}}, 'rules': [{'queues': ['%s']}]}"
                .formatted(name, name));
    assertThat(
            chain(
                policy,
                request("user", "${SOURCE}", "source", "a$1\\", "project", "p", "team", "t")))
        .containsExactly("$q.${SOURCE}/a$1\\/p/t${");
    assertThat(policy.tagNames()).containsExactly("team");
  }

  @Test
  void aUserIsOneUserInAnySpellingOnlyWhereTheDatabaseSaysSo() throws Exception {
    Policy policy =
        policy(
            """
            {'queues': {'u.${USER}': {'maxConcurrent': 1}},
             'rules': [{'user': 'An+', 'project': 'ANN', 'queues': ['u.${USER}']}],
             'reservations': {'r': {}}, 'projects': {'Ann': {'reservation': 'r'}},
             'organization': {'admins': ['Dba']}}
            """);
    for (String spelling : List.of("ann", "ANN", "Ann")) {
      Route route = policy.route(request("user", spelling, "folds", "true"), READ);
      assertThat(chain(route)).containsExactly("u.ann", "r");
      assertThat(route.request().project()).isEqualTo("Ann");
    }
    assertThat(policy.route(user("ANN"), READ).rejection()).isNotNull();
    assertThat(policy.isAdmin("DBA", true)).isTrue();
    assertThat(policy.isAdmin("DBA", false)).isFalse();
    assertThat(policy.isAdmin("Dba", false)).isTrue();
  }

  @Test
  void assignOverridesTheCallerUnlessItsVariablesGiveNothing() throws Exception {
    Policy policy =
        policy(
            rules(
                "{'assign': {'project': '${TAG.p}', 'priority': '${TAG.u}',"
                    + " 'partition': '${PROJECT}'}, 'queues': ['a']}"));
    assertThat(policy.route(request("project", "mine", "p", "given", "u", "batch"), READ).request())
        .extracting(Request::project, Request::priority, Request::partition)
        .containsExactly("given", Priority.BATCH, "mine");
    assertThat(policy.route(request("u", "soon"), READ).request())
        .extracting(Request::project, Request::priority, Request::partition)
        .containsExactly("ann", Priority.INTERACTIVE, "ann");
  }

  @Test
  void everyChainButTheEmptyOneEndsInAReservation() throws Exception {
    Policy policy =
        policy(
            """
            {'queues': {'r': {'maxConcurrent': 1}},
             'rules': [{'user': 'root', 'queues': []}, {'queues': ['r']}],
             'reservations': {'r': {'targetConcurrency': 5}}, 'projects': {'p': {'reservation': 'r'}}}
            """);
    assertThat(chain(policy, request("user", "root", "project", "p"))).isEmpty();
    assertThat(policy.route(request("project", "p"), READ).chain())
        .extracting(QueueRef::spec)
        .extracting(QueueSpec::id, QueueSpec::maxConcurrent, QueueSpec::fair, QueueSpec::dynamic)
        .containsExactly(tuple("queue:r", 1, false, false), tuple("reservation:r", 5, true, true));
    QueueRef onDemand = policy.route(user(""), READ).chain().get(1);
    assertThat(onDemand.name()).isEqualTo("on-demand.default");
    assertThat(onDemand.spec())
        .extracting(
            QueueSpec::fair, QueueSpec::dynamic, QueueSpec::maxConcurrent, QueueSpec::isTemplate)
        .containsExactly(false, true, 0, true);
  }

  @Test
  void theTimeoutIsTheRulesThenTheProjectsThenTheOrganizations() throws Exception {
    Policy policy =
        policy(
            """
            {'rules': [{'source': 'ui', 'queueTimeout': '1.5s', 'queues': []}, {'queues': []}],
             'projects': {'p': {'interactiveQueueTimeout': -1}},
             'organization': {'interactiveQueueTimeout': '1m', 'maxQueuedBatch': 7}}
            """);
    assertThat(policy.route(request("project", "p", "source", "ui"), READ).queueTimeout())
        .hasMillis(1500);
    assertThat(policy.route(request("project", "p"), READ).queueTimeout()).isNegative();
    assertThat(policy.route(request(), READ).queueTimeout()).hasMinutes(1);
    Route batch = policy.route(request("priority", "BATCH"), READ);
    assertThat(batch.queueTimeout()).isNull();
    assertThat(batch.effectiveQueueTimeout()).hasHours(24);
    assertThat(policy.effectiveOptions("p"))
        .extracting(EffectiveOption::value, EffectiveOption::level)
        .containsExactly(
            tuple("-1", Level.PROJECT),
            tuple("86400000", Level.DEFAULT),
            tuple("1000", Level.DEFAULT),
            tuple("7", Level.ORGANIZATION),
            tuple(null, Level.DEFAULT),
            tuple("1", Level.DEFAULT));
  }

  @Test
  void theDefaultIsOneFairDynamicQueue() {
    Policy policy = Policy.defaultPolicy();
    Route route = policy.route(request(), READ);
    assertThat(route.chain())
        .extracting(QueueRef::spec)
        .containsExactly(
            new QueueSpec(
                "default",
                QueueSpec.Kind.QUEUE,
                0,
                QueueSpec.UNBOUNDED,
                false,
                true,
                true,
                null,
                false,
                false,
                0));
    assertThat(route.options())
        .isEqualTo(
            new ProjectOptions(null, 1, Duration.ofHours(6), Duration.ofHours(24), 1000, 20000));
    assertThat(policy.idleTimeout()).hasSeconds(10);
    assertThat(policy.transactionQueueTimeout()).hasMinutes(5);
    assertThat(policy.enforce()).isTrue();
    assertThat(policy.warnings()).isEmpty();
  }

  @Test
  void aValueThatAJavaExpressionCannotJudgeIsRejectedAndNotGuessedAt() throws Exception {
    Policy policy = policy(rules("{'source': '(.*a){30}b\\\\1', 'deny': 'No'}, {'queues': ['a']}"));
    assertThat(policy.route(request("source", "a".repeat(200)), READ).rejection())
        .isEqualTo(
            "rule 1 (line 1) can't be tested: the source takes its expression too long to match");
    Explanation tooLong = policy.explain(request("source", "x".repeat(1025)), READ);
    assertThat(tooLong.route().rejection()).contains("longer than 1024 characters");
    assertThat(tooLong.misses()).isEmpty();
    assertThat(chain(policy, request("source", "x".repeat(1024)))).containsExactly("a");
  }

  @Test
  void explainsWhyEachEarlierRuleLost() throws Exception {
    Policy policy =
        policy(
            rules(
                """
                {'user': 'bob', 'queues': []},
                {'user': 'ann', 'tag.team': 'red', 'queues': []},
                {'statementType': 'DDL', 'deny': 'No'},
                {'table': 'events', 'queues': []},
                {'sql': '.*big.*', 'queues': []},
                {'queues': ['a']}
                """));
    Explanation explanation = policy.explain(user("ann"), sql("SELECT 'secret' FROM orders"));
    assertThat(explanation.route().rule()).hasToString("rule 6 (line 6)");
    assertThat(explanation.misses())
        .extracting(miss -> miss.reason().replace('"', '\''))
        .containsExactly(
            "user 'ann' doesn't match 'bob'",
            "tag.team '' doesn't match 'red'",
            "statementType 'SELECT' doesn't match 'DDL'",
            "table 'orders' doesn't match 'events'",
            "sql doesn't match '.*big.*'");
  }

  @Test
  void requestsAreEqualOnlyIfEveryPartIs() {
    assertThat(request("t", "1")).isEqualTo(request("t", "1")).hasSameHashCodeAs(request("t", "1"));
    assertThat(request())
        .isNotIn(
            user("x"),
            request("folds", "true"),
            request("source", "x"),
            request("project", "x"),
            request("priority", "BATCH"),
            request("partition", "x"),
            request("t", "x"));
  }
}
