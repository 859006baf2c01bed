package io.sluice.internal.policy.read;

import io.sluice.internal.policy.match.Condition;
import io.sluice.internal.policy.match.Condition.Subject;
import io.sluice.internal.policy.match.NameTemplate;
import io.sluice.internal.policy.match.Rule;
import io.sluice.internal.policy.read.Json.Node;
import io.sluice.internal.support.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the rules of one file. */
public final class RuleReader {
  private static final List<String> QUEUEING_KEYS =
      List.of("queues", "assign", "queueTimeout", "maxRunTime");
  public static final List<String> ASSIGN_KEYS = List.of("project", "priority", "partition");
  public static final List<String> KEYS = keys();

  private final FaultCollector faults;
  private final JsonValues values;
  private final ConditionReader conditions;
  private final Map<String, NameTemplate> queues;

  public RuleReader(FaultCollector faults, JsonValues values, Map<String, NameTemplate> queues) {
    this.faults = faults;
    this.values = values;
    this.conditions = new ConditionReader(faults, values);
    this.queues = queues;
  }

  public List<Rule> read(@Nullable Node list) {
    var rules = new ArrayList<Rule>();
    for (Node node : values.list(list, PolicyLimits.RULES)) {
      rules.add(rule(rules.size() + 1, node));
    }
    return List.copyOf(rules);
  }

  private Rule rule(int number, Node node) {
    String what = "rule " + number;
    int before = faults.count();
    Map<String, Node> keys = values.members(node, what, KEYS);
    if (keys.containsKey("deny")) {
      for (String key : QUEUEING_KEYS) {
        if (keys.containsKey(key)) {
          faults.add(
              node,
              what + " has both \"deny\" and \"" + key + "\"",
              "Remove one: a denied statement neither waits nor runs.");
        }
      }
    } else if (!keys.containsKey("queues") && faults.count() == before) {
      faults.add(
          node,
          what + " has neither \"queues\" nor \"deny\"",
          "Name its queues, or write \"queues\": [] for no limit at all.");
    }
    List<NameTemplate> chain = chain(keys.get("queues"), what);
    String deny = deny(keys.get("deny"));
    Map<String, NameTemplate> assign = assign(keys.get("assign"));
    Duration queueTimeout = values.timeout(keys.get("queueTimeout"));
    Duration maxRunTime = values.duration(keys.get("maxRunTime"));
    List<Condition> all = conditions.read(keys);
    List<Condition> onRequest = all.stream().filter(each -> !each.subject().readsSql()).toList();
    List<Condition> onSql = all.stream().filter(each -> each.subject().readsSql()).toList();
    return new Rule(
        number, node.line(), onRequest, onSql, chain, deny, assign, queueTimeout, maxRunTime);
  }

  private List<NameTemplate> chain(@Nullable Node list, String what) {
    var chain = new LinkedHashMap<String, NameTemplate>();
    for (Node node : values.list(list, PolicyLimits.CHAIN)) {
      String name = values.name(node);
      if (name == null) {
        continue;
      }
      NameTemplate queue = queues.get(name);
      if (queue == null) {
        faults.undefined(node, "queue", queues.keySet());
      } else if (chain.putIfAbsent(name, queue) != null) {
        faults.add(
            node,
            what + " names the queue " + Spelling.quote(name) + " twice",
            "Name it once: a statement would wait for its own slot.");
      }
    }
    return List.copyOf(chain.values());
  }

  private @Nullable String deny(@Nullable Node node) {
    String reason = values.text(node);
    if (node != null
        && reason != null
        && (reason.isEmpty()
            || reason.length() > PolicyLimits.DENY_LENGTH
            || reason.equalsIgnoreCase("false")
            || reason.equalsIgnoreCase("true"))) {
      faults.add(
          node,
          "\"deny\" must be a reason, not " + Spelling.quote(reason),
          "Write what the caller should read, in up to "
              + PolicyLimits.DENY_LENGTH
              + " characters.");
    }
    return reason;
  }

  private Map<String, NameTemplate> assign(@Nullable Node object) {
    var assign = new LinkedHashMap<String, NameTemplate>();
    for (Map.Entry<String, Node> member :
        values.members(object, "\"assign\"", ASSIGN_KEYS).entrySet()) {
      Node node = member.getValue();
      String text = values.name(node);
      if (text != null) {
        NameTemplate value = values.template(text, node);
        if (member.getKey().equals("priority") && value.isLiteral()) {
          value = NameTemplate.literal(values.word(node, Subject.PRIORITY.choices(), text));
        }
        assign.put(member.getKey(), value);
      }
    }
    return assign;
  }

  private static List<String> keys() {
    var keys = new ArrayList<>(QUEUEING_KEYS);
    keys.add("deny");
    for (Subject subject : Subject.values()) {
      keys.add(subject.key());
    }
    return List.copyOf(keys);
  }
}
