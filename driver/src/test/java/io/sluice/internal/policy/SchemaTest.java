package io.sluice.internal.policy;

import static io.sluice.internal.policy.Policies.faults;
import static io.sluice.internal.policy.Policies.policy;
import static io.sluice.internal.policy.Policies.sample;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.RuleReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Holds the schema for editors, and the reference, to the reader. */
class SchemaTest {
  private static final Path DOCS = Path.of("..", "docs");
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_JAVA_COMMENTS).build();
  private static final JsonNode SOURCE = JSON.readTree(DOCS.resolve("policy.schema.json"));
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(SOURCE);

  private static final String EXAMPLE =
      """
      {"queues": {"q": {"maxConcurrent": 1, "rate": {"limit": 1, "period": "1s"}}},
       "rules": [{"queues": ["q"], "assign": {}}, {"deny": "No"}],
       "reservations": {"batch": {}, "5m": {}, "1.5h": {}, "0s": {}, "fair": {}},
       "projects": {"p": {}}, "organization": {}}
      """;

  record Section(String definition, String example, List<String> keys) {}

  static List<Section> sections() {
    return List.of(
        new Section("", "", PolicyReader.KEYS),
        new Section("/definitions/queue", "/queues/q", PolicyReader.QUEUE_KEYS),
        new Section("/definitions/rate", "/queues/q/rate", PolicyReader.RATE_KEYS),
        new Section("/definitions/rule", "/rules/0", RuleReader.KEYS),
        new Section("/definitions/rule", "/rules/1", RuleReader.KEYS),
        new Section("/definitions/assign", "/rules/0/assign", RuleReader.ASSIGN_KEYS),
        new Section(
            "/definitions/reservation", "/reservations/batch", PolicyReader.RESERVATION_KEYS),
        new Section("/definitions/project", "/projects/p", PolicyReader.PROJECT_KEYS),
        new Section("/definitions/organization", "/organization", PolicyReader.ORGANIZATION_KEYS));
  }

  @ParameterizedTest
  @MethodSource("io.sluice.internal.policy.Policies#samples")
  void acceptsEverySample(Path sample) {
    assertThat(SCHEMA.validate(JSON.readTree(sample))).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("sections")
  void schemaAndReferenceHaveTheReadersKeys(Section section) throws Exception {
    assertThat(SOURCE.at(section.definition() + "/properties").propertyNames())
        .containsExactlyInAnyOrderElementsOf(
            section.keys().stream().filter(key -> !key.endsWith(".NAME")).toList());
    assertThat(Files.readString(DOCS.resolve("policy.md")))
        .contains(section.keys().stream().map(key -> "`" + key + "`").toList());
  }

  @ParameterizedTest
  @MethodSource("sections")
  void agreesWithTheReaderOnEveryKeyAndKindOfValue(Section section) {
    JsonNode values =
        JSON.readTree(
            """
            [-2, -1, 0, 1, 1.5, 1000000, 1000001, 1000000000, 1000000001, true, false,
             "5m", "1.5h", "0s", "batch", "fair", [], ["q"], {}]
            """);
    var keys = new ArrayList<>(section.keys());
    keys.addAll(List.of("comment", "unknown"));
    for (String key : keys) {
      for (JsonNode value : values) {
        JsonNode policy = JSON.readTree(EXAMPLE);
        ((ObjectNode) policy.at(section.example())).set(key, value);
        String faults = faultsOf(policy);
        if (SCHEMA.validate(policy).isEmpty()) {
          // A schema can't follow a name to its definition, or try out an expression.
          assertThat(faults).as("%s", policy).matches("|.*(is not defined|no \\w+ matches).*");
        } else if (faults.isEmpty()) {
          // The reader takes a number or a boolean for text, as Presto's does.
          assertThat(value.isNumber() || value.isBoolean()).as("%s", policy).isTrue();
          ((ObjectNode) policy.at(section.example())).put(key, value.asString());
          assertThat(SCHEMA.validate(policy)).as("%s", policy).isEmpty();
        }
      }
    }
  }

  @Test
  void everyPolicyInTheDocsLoads() throws Exception {
    for (String page : List.of("policy.md", "reservations.md", "partitions.md")) {
      var examples =
          Pattern.compile("(?s)```jsonc?\n(\\{.*?)```")
              .matcher(Files.readString(DOCS.resolve(page)))
              .results()
              .toList();
      assertThat(examples).isNotEmpty();
      for (var example : examples) {
        assertThat(PolicyReader.read(page, example.group(1), false).warnings()).isEmpty();
      }
    }
  }

  private static String faultsOf(JsonNode policy) {
    try {
      PolicyReader.read("policy", policy.toString(), true);
      return "";
    } catch (InvalidPolicyException e) {
      return e.getMessage();
    }
  }
}
