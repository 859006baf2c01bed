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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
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
    var root = new LinkedHashMap<String, Object>();
    root.put("version", VERSION);
    root.put("organization", overrides.organization());
    root.put("projects", overrides.projects());
    root.put("created", overrides.created());
    root.put("dropped", overrides.dropped());
    root.put("limits", overrides.limits());
    root.put("paused", overrides.paused());
    var text = new StringWriter();
    try (JsonGenerator json = Json.generator(text)) {
      write(json, root);
    } catch (IOException e) {
      throw new UncheckedIOException("Writing a string can't fail", e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator json, Object value) throws IOException {
    if (value instanceof Map<?, ?> members) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : members.entrySet()) {
        Object key = member.getKey();
        json.writeFieldName(key instanceof Option option ? option.key() : key.toString());
        write(json, member.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof Set<?> names) {
      json.writeArray(names.toArray(String[]::new), 0, names.size());
    } else {
      json.writeObject(value);
    }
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
    return values.list(list, PolicyLimits.JSON_VALUES).stream()
        .map(values::text)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }
}
