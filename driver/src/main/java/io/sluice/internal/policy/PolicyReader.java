package io.sluice.internal.policy;

import static io.sluice.internal.support.Spelling.quote;

import io.sluice.internal.policy.PolicyDefinition.Organization;
import io.sluice.internal.policy.QueueSpec.Kind;
import io.sluice.internal.policy.QueueSpec.Rate;
import io.sluice.internal.policy.match.NameTemplate;
import io.sluice.internal.policy.match.Rule;
import io.sluice.internal.policy.read.FaultCollector;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.Json;
import io.sluice.internal.policy.read.Json.Node;
import io.sluice.internal.policy.read.JsonValues;
import io.sluice.internal.policy.read.PolicyLimits;
import io.sluice.internal.policy.read.QueueOrder;
import io.sluice.internal.policy.read.RuleReader;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the text of a policy into a {@link Policy}, or reports all of its faults. */
public final class PolicyReader {
  static final List<String> KEYS =
      List.of("queues", "rules", "reservations", "projects", "organization");
  static final List<String> QUEUE_KEYS =
      List.of("maxConcurrent", "maxQueued", "partitioned", "order", "dynamic", "rate", "shared");
  static final List<String> RATE_KEYS = List.of("limit", "period");
  static final List<String> RESERVATION_KEYS = List.of("targetConcurrency");
  static final List<String> PROJECT_KEYS = optionKeys(option -> true).toList();
  static final List<String> ORGANIZATION_KEYS =
      Stream.concat(
              Stream.of("admins", "idleTimeout", "transactionQueueTimeout", "enforce"),
              optionKeys(option -> !option.isProjectOnly()))
          .toList();

  private final String file;
  private final boolean hasStore;
  private final FaultCollector faults;
  private final JsonValues values;
  private final Map<String, NameTemplate> queueNames = new LinkedHashMap<>();
  private final Set<String> reservationNames = new LinkedHashSet<>();
  private final Map<String, Integer> lines = new HashMap<>();

  private PolicyReader(String file, boolean hasStore) {
    this.file = file;
    this.hasStore = hasStore;
    this.faults = new FaultCollector(file);
    this.values = new JsonValues(faults);
  }

  /**
   * Reads a policy.
   *
   * @param fileName the name that its faults show
   * @param hasStore whether limits can be shared between processes
   */
  public static Policy read(String fileName, String text, boolean hasStore)
      throws InvalidPolicyException {
    PolicyDefinition definition =
        new PolicyReader(fileName, hasStore).read(Json.parse(fileName, text));
    return new Policy(definition, Overrides.NONE);
  }

  private PolicyDefinition read(Node root) throws InvalidPolicyException {
    refuseResourceGroups(root);
    Map<String, Node> keys = values.members(root, "the policy", KEYS);
    boolean hasReservations = keys.containsKey("reservations");
    if (!keys.containsKey("rules") && !hasReservations && faults.count() == 0) {
      faults.add(root, "the policy has neither \"rules\" nor \"reservations\"", Json.EXAMPLE_HINT);
    }
    var queues = new LinkedHashMap<String, QueueSpec>();
    for (Node node : values.named(keys.get("queues"), PolicyLimits.QUEUES)) {
      queues.put(node.key(), queue(node));
    }
    List<QueueSpec> reservations =
        values.named(keys.get("reservations"), PolicyLimits.QUEUES).stream()
            .map(this::reservation)
            .toList();
    var projects = new LinkedHashMap<String, Map<Option, String>>();
    for (Node node : values.named(keys.get("projects"), PolicyLimits.PROJECTS)) {
      projects.put(node.key(), options(values.members(node, what("project", node), PROJECT_KEYS)));
    }
    List<Rule> rules = new RuleReader(faults, values, queueNames).read(keys.get("rules"));
    List<QueueSpec> ordered =
        QueueOrder.sort(queues.keySet(), rules, faults).stream().map(queues::get).toList();
    Organization organization = organization(keys.get("organization"));
    faults.throwIfAny();
    return new PolicyDefinition(
        file,
        hasStore,
        ordered,
        rules,
        hasReservations,
        reservations,
        projects,
        organization,
        lines);
  }

  private void refuseResourceGroups(Node root) throws InvalidPolicyException {
    for (Node member : root.children()) {
      if (member.key().equals("rootGroups")) {
        throw new InvalidPolicyException(
            file,
            member.line(),
            "this is a file of resource groups, not of queues",
            "Write each group as a queue, and each selector as a rule from leaf to root.");
      }
    }
  }

  private QueueSpec queue(Node node) {
    String what = what("queue", node);
    queueNames.put(node.key(), values.template(node.key(), node));
    lines.put(Kind.QUEUE.id(node.key()), node.line());
    int before = faults.count();
    Map<String, Node> keys = values.members(node, what, QUEUE_KEYS);
    boolean dynamic = values.flag(keys.get("dynamic"), false);
    // If a misspelt key was just reported, it is probably the missing one.
    if (!dynamic && !keys.containsKey("maxConcurrent") && faults.count() == before) {
      faults.add(
          node,
          what + " has no \"maxConcurrent\"",
          "Give its number of slots, or \"dynamic\": true to have it found.");
    }
    boolean shared = values.flag(keys.get("shared"), hasStore);
    if (shared && !hasStore) {
      faults.add(
          keys.getOrDefault("shared", node),
          what + " is shared, but there is no store",
          "Set sluice.store, or remove \"shared\" to count in each process.");
    }
    return new QueueSpec(
        node.key(),
        Kind.QUEUE,
        size(keys.get("maxConcurrent"), dynamic ? 0 : 1, 0),
        size(keys.get("maxQueued"), 0, QueueSpec.UNSET),
        values.flag(keys.get("partitioned"), false),
        values.word(keys.get("order"), List.of("fifo", "fair"), "fifo").equals("fair"),
        dynamic,
        rate(keys.get("rate")),
        shared,
        false,
        0);
  }

  /**
   * Reads a number of slots or places, and caps it. Presto takes any int, and its users write a
   * huge one to mean "no limit".
   */
  private int size(@Nullable Node node, int min, int fallback) {
    return Math.min(PolicyLimits.COUNT, values.count(node, min, Integer.MAX_VALUE, fallback));
  }

  private @Nullable Rate rate(@Nullable Node node) {
    if (node == null) {
      return null;
    }
    int before = faults.count();
    Map<String, Node> keys = values.members(node, "\"rate\"", RATE_KEYS);
    if (keys.size() < RATE_KEYS.size() && faults.count() == before) {
      faults.add(
          node,
          "\"rate\" needs both a limit and a period",
          "Write it as { \"limit\": 50, \"period\": \"1m\" }.");
    }
    int limit = values.count(keys.get("limit"), 1, PolicyLimits.RATE, 1);
    Duration period = values.duration(keys.get("period"));
    return period == null ? null : new Rate(limit, period);
  }

  private QueueSpec reservation(Node node) {
    String what = what("reservation", node);
    if (NameTemplate.hasVariable(node.key(), 0)) {
      faults.add(node, what + " has a variable", "Give it a plain name: projects share it.");
    }
    reservationNames.add(node.key());
    lines.put(Kind.RESERVATION.id(node.key()), node.line());
    Node target = values.members(node, what, RESERVATION_KEYS).get("targetConcurrency");
    return QueueSpec.reservation(
        node.key(), values.count(target, 0, PolicyLimits.COUNT, 0), hasStore);
  }

  private Organization organization(@Nullable Node node) {
    Map<String, Node> keys = values.members(node, "the organization", ORGANIZATION_KEYS);
    var admins = new LinkedHashSet<String>();
    values.list(keys.get("admins"), PolicyLimits.PROJECTS).stream()
        .map(values::name)
        .filter(Objects::nonNull)
        .forEach(admins::add);
    Organization defaults = Organization.DEFAULT;
    return new Organization(
        options(keys),
        admins,
        Objects.requireNonNullElse(
            values.duration(keys.get("idleTimeout")), defaults.idleTimeout()),
        Objects.requireNonNullElse(
            values.duration(keys.get("transactionQueueTimeout")),
            defaults.transactionQueueTimeout()),
        values.flag(keys.get("enforce"), defaults.enforce()));
  }

  private Map<Option, String> options(Map<String, Node> keys) {
    var options = new EnumMap<Option, String>(Option.class);
    for (Option option : Option.values()) {
      Node node = keys.get(option.key());
      String value = node == null ? null : option(option, node);
      if (value != null) {
        options.put(option, value);
      }
    }
    return options;
  }

  private @Nullable String option(Option option, Node node) {
    if (option == Option.RESERVATION) {
      String name = values.name(node);
      if (name != null && !reservationNames.contains(name)) {
        faults.undefined(node, "reservation", reservationNames);
      }
      return name;
    }
    if (option.isTimeout()) {
      Duration timeout = values.timeout(node);
      return timeout == null ? null : Long.toString(timeout.toMillis());
    }
    return Integer.toString(values.count(node, option.min(), (int) option.max(), option.min()));
  }

  private static String what(String kind, Node named) {
    return "the " + kind + " " + quote(named.key());
  }

  private static Stream<String> optionKeys(Predicate<Option> wanted) {
    return Stream.of(Option.values()).filter(wanted).map(Option::key);
  }
}
