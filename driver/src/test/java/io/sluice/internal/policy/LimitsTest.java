package io.sluice.internal.policy;

import static io.sluice.internal.policy.Policies.chain;
import static io.sluice.internal.policy.Policies.fault;
import static io.sluice.internal.policy.Policies.faults;
import static io.sluice.internal.policy.Policies.policy;
import static io.sluice.internal.policy.Policies.request;
import static io.sluice.internal.policy.Policies.rules;
import static io.sluice.internal.policy.Policies.sql;
import static io.sluice.internal.policy.Policies.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.PolicyLimits;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
  @Test
  void aPolicyAtTheLimitsLoads() throws Exception {
    Policy policy = policy(ring(PolicyLimits.RULES, false));
    assertThat(chain(policy, user("u9998"))).containsExactly("q9998", "q9999");
    assertThat(policy.warnings()).isEmpty();
  }

  @Test
  void theLongestCircleIsOneShortFault() {
    assertThat(fault(ring(PolicyLimits.RULES, true)))
        .contains("circle", "and so on")
        .hasSizeLessThan(1000);
  }

  @Test
  void refusesWhatIsPastALimit() {
    assertThat(fault(rules(join(PolicyLimits.RULES + 1, i -> "{'queues': []}"))))
        .contains("limit is 10000");
    assertThat(fault("[".repeat(1_000_000))).contains("nested more than 32 deep");
    assertThat(fault(" ".repeat(PolicyLimits.FILE_BYTES + 1))).contains("larger than 10 MB");
    assertThat(fault("[" + "0,".repeat(PolicyLimits.JSON_VALUES) + "]"))
        .contains("more than 1000000");
    assertThat(fault(rules("{'queues': ['" + "x".repeat(257) + "']}"))).contains("1 to 256");
    assertThat(fault("{'" + "x".repeat(100_000) + "': 1}")).hasSizeLessThan(300);
    assertThat(
            fault(
                rules(
                    join(
                        200,
                        i ->
                            "{'sql': 'a{1000}b{1000}c{1000}d{1000}e{1000}f{1000}', 'queues': []}"))))
        .contains("expressions come to more than");
  }

  @Test
  void manyFaultsMakeAShortMessage() {
    String json = rules(join(5_000, i -> "{'queues': ['missing" + i + "']}"));
    assertThat(faults(json)).hasSize(201).last().asString().contains("4800 more faults");
    assertThatThrownBy(() -> policy(json)).message().hasLineCount(22);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "((a{999}){999}){999}",
        "(a{1,999}[)]){999,}",
        "(a{999}[[:alpha:])]){999}",
        "(a{999}\\\\)){999}",
        "(a{999}\\\\Q)\\\\E){999}",
        "a{999}(?i){999}",
        "a{999}\\\\Q\\\\E{999}"
      })
  void refusesAnExpressionThatWouldFillTheHeap(String pattern) {
    assertThat(fault(rules("{'sql': '" + pattern + "', 'queues': []}"))).contains("is too large");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'sql': '(?i)\u1c80'", "'table': '[a-\\\\x{FFFF}]+'"})
  void refusesAnExpressionThatWouldNeverCompile(String condition) {
    assertThat(fault(rules("{" + condition + ", 'queues': []}"))).contains("U+1C80");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a?", "a*", "(a?)", "(|a)", "a{0,1}", "^", "a{0,1000}"})
  void theLargestExpressionThatLoadsMatchesOnASmallStack(String piece) throws Exception {
    var task =
        new FutureTask<>(
            () -> {
              for (int times = 5_000; times > 0; times = times * 9 / 10) {
                try {
                  String json = rules("{'sql': '" + piece.repeat(times) + "a', 'queues': ['a']}");
                  return chain(policy(json).route(request(), sql("a")));
                } catch (InvalidPolicyException e) {
                  assertThat(e).hasMessageContaining("too large");
                }
              }
              return List.of("too large");
            });
    new Thread(null, task, "small stack", 256 * 1024).start();
    assertThat(task.get()).singleElement().isIn("a", "too large");
  }

  @Test
  void otherScriptsMayIgnoreCase() throws Exception {
    Policy policy = policy(rules("{'sql': '(?i)[а-я一-龥]+-в', 'queues': ['a']}, {'queues': ['b']}"));
    assertThat(chain(policy.route(request(), sql("Я中-В")))).containsExactly("a");
    assertThat(chain(policy.route(request(), sql("\u1c80-x")))).containsExactly("b");
    assertThat(policy.route(request(), sql("я-\u1c80")).rejection()).isNull();
  }

  @Test
  void aListOfPlainNamesMayBeLong() throws Exception {
    String names = join(50_000, i -> "u" + i).replace(',', '|');
    assertThat(chain(policy(rules("{'user': '" + names + "', 'queues': ['a']}")), user("u49999")))
        .containsExactly("a");
  }

  @Test
  void noStatementMakesAMatchSlow() throws Exception {
    Policy policy = policy(rules("{'sql': '(a+)+b', 'queues': ['a']}, {'queues': ['b']}"));
    assertThat(chain(policy.route(request(), sql("a".repeat(200_000))))).containsExactly("b");
  }

  /** Rule i leads from queue i to the next; the last leads back to the first, or nowhere. */
  private static String ring(int size, boolean closed) {
    IntFunction<String> next = i -> i + 1 < size || closed ? ", 'q" + (i + 1) % size + "'" : "";
    return "{'queues': {"
        + join(size, i -> "'q" + i + "': {'maxConcurrent': 1}")
        + "}, 'rules': ["
        + join(size, i -> "{'user': 'u" + i + "', 'queues': ['q" + i + "'" + next.apply(i) + "]}")
        + "]}";
  }

  private static String join(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(","));
  }
}
