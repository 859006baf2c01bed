package io.sluice.internal.policy;

import static io.sluice.internal.policy.Policies.READ;
import static io.sluice.internal.policy.Policies.chain;
import static io.sluice.internal.policy.Policies.fault;
import static io.sluice.internal.policy.Policies.faults;
import static io.sluice.internal.policy.Policies.policy;
import static io.sluice.internal.policy.Policies.request;
import static io.sluice.internal.policy.Policies.rules;
import static io.sluice.internal.policy.Policies.sample;
import static io.sluice.internal.policy.Policies.samples;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.policy.read.InvalidPolicyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PolicyFuzzTest {
  private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|\\d+|true");
  private static final List<String> PIECES =
      List.of(
          "{",
          "}",
          "[",
          "]",
          ",",
          ":",
          "\"",
          "\\",
          "\\\\",
          "null",
          "true",
          "-1",
          "0",
          "1e99",
          "\"\"",
          "{}",
          "[]",
          "${",
          "${USER}",
          "${TAG.",
          "(",
          ")",
          "(?i)",
          "{2,}",
          "*",
          "|",
          "//",
          "/*",
          "\n",
          "\0",
          "\ud800",
          "\u0130",
          "\"queues\"",
          "\"deny\"",
          "\"all\"",
          "\"tag.x\"",
          "\"sql\"",
          "\"5m\"");

  @Test
  void aDamagedFileLoadsOrHasFaults() throws Exception {
    var random = new Random(1);
    var texts = new ArrayList<String>();
    for (Path sample : samples()) {
      texts.add(Files.readString(sample).replaceAll("//.*", ""));
    }
    int loaded = 0;
    for (int i = 0; i < 10_000; i++) {
      String text = pick(texts, random);
      for (int damages = 1 + random.nextInt(3); damages > 0; damages--) {
        text = damage(text, random);
      }
      loaded += loadsAndRoutes(text) ? 1 : 0;
    }
    assertThat(loaded).isBetween(200, 9_000);
  }

  @Test
  void anyExpressionCompilesOrIsAFault() {
    var random = new Random(2);
    List<String> pieces =
        List.of(
            "a", "(", ")", "(?", "(?i)", "[", "]", "[:", ":]", "^", "-", "{", "}", "{3}", ",", "*",
            "?", "|", "\\\\", "\\\\Q", "\\\\E", "\\\\x{", "\\\\p", "P<", "<", "=", "&&", "1");
    int loaded = 0;
    for (int i = 0; i < 10_000; i++) {
      var pattern = new StringBuilder();
      for (int length = 1 + random.nextInt(7); length > 0; length--) {
        pattern.append(pick(pieces, random));
      }
      String key = pick(List.of("user", "sql", "table", "session.x"), random);
      String json = rules("{'" + key + "': '" + pattern + "', 'queues': []}");
      loaded += loadsAndRoutes(json.replace('\'', '"')) ? 1 : 0;
    }
    assertThat(loaded).isBetween(200, 9_000);
  }

  @Test
  void chainsLoadExactlyIfOneOrderSuitsThemAll() throws Exception {
    var random = new Random(3);
    List<String> orders = List.of("abc", "acb", "bac", "bca", "cab", "cba");
    for (int i = 0; i < 500; i++) {
      List<String> chains =
          Stream.generate(() -> pick(orders, random).substring(random.nextInt(3)))
              .limit(1 + random.nextInt(4))
              .toList();
      String json =
          rules(
              chains.stream()
                  .map(chain -> "{'queues': [" + chain.replaceAll("[abc]", "'$0',") + "]}")
                  .collect(Collectors.joining(",")));
      if (orders.stream().anyMatch(order -> suits(order, chains))) {
        String order =
            policy(json).queues().stream().map(QueueSpec::name).collect(Collectors.joining());
        assertThat(suits(order, chains)).as(json).isTrue();
      } else {
        assertThat(faults(json)).allMatch(fault -> fault.problem().contains("circle"));
      }
    }
  }

  private static boolean suits(String order, List<String> chains) {
    return chains.stream()
        .allMatch(chain -> order.replaceAll("[^" + chain + "]", "").equals(chain));
  }

  private static boolean loadsAndRoutes(String text) {
    try {
      Policy policy = PolicyReader.read("fuzz", text, false);
      Route route = policy.explain(request("customer", "c", "x", "a"), READ).route();
      assertThat(route.chain()).extracting(queue -> queue.spec().rank()).isSorted();
      assertThat(policy.warnings()).allMatch(warning -> !warning.cure().isEmpty());
      return true;
    } catch (InvalidPolicyException e) {
      assertThat(e.faults())
          .as(text)
          .isNotEmpty()
          .allMatch(fault -> fault.line() > 0 && !fault.cure().isEmpty())
          .allMatch(fault -> fault.toString().chars().noneMatch(Character::isISOControl));
      return false;
    } catch (RuntimeException e) {
      throw new AssertionError(text, e);
    }
  }

  /** Half of the damage replaces a whole token, which gets past the JSON parser more often. */
  private static String damage(String text, Random random) {
    if (random.nextBoolean()) {
      var tokens = TOKEN.matcher(text).results().toList();
      var token = pick(tokens, random);
      String other = random.nextBoolean() ? pick(tokens, random).group() : pick(PIECES, random);
      return text.substring(0, token.start()) + other + text.substring(token.end());
    }
    int start = random.nextInt(text.length());
    int end = Math.min(text.length(), start + random.nextInt(4));
    return text.substring(0, start) + pick(PIECES, random) + text.substring(end);
  }

  private static <T> T pick(List<T> from, Random random) {
    return from.get(random.nextInt(from.size()));
  }
}
