package io.sluice.internal.policy;

import com.fasterxml.jackson.core.JsonGenerator;
import io.sluice.internal.policy.read.FaultCollector;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.Json;
import io.sluice.internal.policy.read.Json.Node;
import io.sluice.internal.policy.read.JsonValues;
import io.sluice.internal.policy.read.PolicyLimits;
import io.sluice.internal.support.Spelling;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts {@link Overrides} to and from the JSON in which a store keeps them. */
final class OverridesJson {
  private static final String NAME = "the stored overrides";
  private static final int VERSION = 1;
  private static final List<String> KEYS =
      List.of("version", "organization", "projects", "created", "dropped", "limits", "paused");

  private final FaultCollector faults = new FaultCollector(NAME);
  private final JsonValues values = new JsonValues(faults);

  private OverridesJson() {}

  static String write(Overrides overrides) {
    var text = new StringWriter();
    try (JsonGenerator json = Json.generator(text)) {
      json.writeStartObject();
      json.writeNumberField("version", VERSION);
      write(json, "organization", overrides.organization());
      json.writeObjectFieldStart("projects");
      for (Map.Entry<String, Map<Option, String>> project : overrides.projects().entrySet()) {
        write(json, project.getKey(), project.getValue());
      }
      json.writeEndObject();
      write(json, "created", overrides.created());
      write(json, "dropped", overrides.dropped());
      json.writeObjectFieldStart("limits");
      for (Map.Entry<String, Integer> limit : overrides.limits().entrySet()) {
        json.writeNumberField(limit.getKey(), limit.getValue());
      }
      json.writeEndObject();
      write(json, "paused", overrides.paused());
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException("Writing a string can't fail", e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator json, String key, Map<Option, String> options)
      throws IOException {
    json.writeObjectFieldStart(key);
    for (Map.Entry<Option, String> option : options.entrySet()) {
      json.writeStringField(option.getKey().key(), option.getValue());
    }
    json.writeEndObject();
  }

  private static void write(JsonGenerator json, String key, Set<String> names) throws IOException {
    json.writeArrayFieldStart(key);
    for (String name : names) {
      json.writeString(name);
    }
    json.writeEndArray();
  }

  static Overrides read(String text) throws InvalidPolicyException {
    return new OverridesJson().read(Json.parse(NAME, text));
  }

  private Overrides read(Node root) throws InvalidPolicyException {
    Map<String, Node> keys = values.members(root, NAME, KEYS);
    int version = values.count(keys.get("version"), 1, PolicyLimits.COUNT, 0);
    if (version != VERSION) {
      throw new InvalidPolicyException(
          NAME,
          0,
          "they have format " + version + ", and this Sluice reads format " + VERSION,
          "Upgrade Sluice in this process.");
    }
    var projects = new HashMap<String, Map<Option, String>>();
    for (Node project : values.children(keys.get("projects"))) {
      projects.put(project.key(), options(project));
    }
    var limits = new HashMap<String, Integer>();
    for (Node limit : values.children(keys.get("limits"))) {
      limits.put(limit.key(), values.count(limit, 0, PolicyLimits.COUNT, 0));
    }
    var overrides =
        new Overrides(
            options(keys.get("organization")),
            projects,
            names(keys.get("created")),
            names(keys.get("dropped")),
            limits,
            names(keys.get("paused")));
    faults.throwIfAny();
    return overrides;
  }

  private Map<Option, String> options(@Nullable Node object) {
    Map<String, Node> keys = values.members(object, "a set of options", PolicyReader.PROJECT_KEYS);
    var options = new EnumMap<Option, String>(Option.class);
    for (Option option : Option.values()) {
      Node node = keys.get(option.key());
      if (node == null) {
        continue;
      }
      if (node.text().equals(Overrides.CLEARED) || option.accepts(node.text())) {
        options.put(option, node.text());
      } else {
        faults.add(
            node, Spelling.quote(node.text()) + " is no " + option.key(), "Run SLUICE RESET ALL.");
      }
    }
    return options;
  }

  private Set<String> names(@Nullable Node list) {
    var names = new HashSet<String>();
    for (Node node : values.list(list, PolicyLimits.JSON_VALUES)) {
      String name = values.text(node);
      if (name != null) {
        names.add(name);
      }
    }
    return names;
  }
}
