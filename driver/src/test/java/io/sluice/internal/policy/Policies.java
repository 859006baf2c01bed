package io.sluice.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.Priority;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.InvalidPolicyException.Fault;
import io.sluice.internal.policy.read.PolicySource;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.lex.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Short ways to write policies and requests. In JSON here, ' stands for ". */
final class Policies {
  static final Path SAMPLES = Path.of("..", "config-samples");
  static final SqlFacts READ = sql("SELECT * FROM orders");

  private Policies() {}

  static Policy policy(String json) throws InvalidPolicyException {
    return PolicyReader.read("queues.json", json.replace('\'', '"'), false);
  }

  /** Returns a policy of these rules over the queues a, b and c, of one slot each. */
  static String rules(String rules) {
    return "{'queues': {'a': {'maxConcurrent': 1}, 'b': {'maxConcurrent': 1},"
        + " 'c': {'maxConcurrent': 1}}, 'rules': ["
        + rules
        + "]}";
  }

  static List<Fault> faults(String json) {
    var thrown = catchThrowableOfType(InvalidPolicyException.class, () -> policy(json));
    assertThat(thrown).as("the policy is refused").isNotNull();
    return thrown.faults();
  }

  static String fault(String json) {
    List<Fault> faults = faults(json);
    assertThat(faults).hasSize(1);
    return faults.get(0).toString();
  }

  static Request user(String name) {
    return request("user", name);
  }

  /** Takes names and values in turn. A name that is no part of a request is a tag's. */
  static Request request(String... pairs) {
    var given = new HashMap<String, String>();
    for (int i = 0; i < pairs.length; i += 2) {
      given.put(pairs[i], pairs[i + 1]);
    }
    return new Request(
        take(given, "user", "ann"),
        Boolean.parseBoolean(take(given, "folds", "false")),
        take(given, "source", ""),
        take(given, "project", ""),
        Priority.valueOf(take(given, "priority", "INTERACTIVE")),
        take(given, "partition", ""),
        given);
  }

  static SqlFacts sql(String text) {
    return SqlFacts.of(text, Dialect.POSTGRESQL);
  }

  static List<String> chain(Policy policy, Request request) {
    return chain(policy.route(request, READ));
  }

  static List<String> chain(Route route) {
    assertThat(route.rejection()).isNull();
    return route.chain().stream().map(QueueRef::displayName).toList();
  }

  static List<Path> samples() throws IOException {
    try (Stream<Path> files = Files.list(SAMPLES)) {
      return files.filter(file -> file.toString().endsWith(".json")).sorted().toList();
    }
  }

  static Policy sample(String name) throws InvalidPolicyException {
    return PolicyReader.read(name, PolicySource.of(SAMPLES.resolve(name).toString()).read(), false);
  }

  private static String take(Map<String, String> given, String name, String otherwise) {
    String value = given.remove(name);
    return value == null ? otherwise : value;
  }
}
