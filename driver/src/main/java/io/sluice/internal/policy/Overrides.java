package io.sluice.internal.policy;

import static io.sluice.internal.support.Spelling.quote;

import io.sluice.internal.policy.QueueSpec.Kind;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.JsonValues;
import io.sluice.internal.policy.read.PolicyLimits;
import io.sluice.internal.support.Spelling;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The changes that administrators have made with {@code SLUICE} statements, which take precedence
 * over the policy file. Each method returns a copy with one more change, after checking the change
 * against the given policy's file with these overrides applied.
 *
 * @param organization the organization's options; an empty value hides the file's
 * @param projects each project's options, likewise
 * @param created the names of reservations that need not be in the file
 * @param dropped the names of reservations that are gone, whatever the file says
 * @param limits the slots or ceiling of queues of any kind, by id
 * @param paused the ids of queues that admit nothing
 */
public record Overrides(
    Map<Option, String> organization,
    Map<String, Map<Option, String>> projects,
    Set<String> created,
    Set<String> dropped,
    Map<String, Integer> limits,
    Set<String> paused) {

  /** No changes: the file applies as it is written. */
  public static final Overrides NONE =
      new Overrides(Map.of(), Map.of(), Set.of(), Set.of(), Map.of(), Set.of());

  public boolean isEmpty() {
    return Stream.of(
            organization.keySet(), projects.keySet(), created, dropped, limits.keySet(), paused)
        .allMatch(Set::isEmpty);
  }

  static final String CLEARED = "";

  /** Makes sorted copies, so that all processes rank queues alike and write the same JSON. */
  public Overrides {
    organization = Collections.unmodifiableMap(new TreeMap<>(organization));
    var options = new TreeMap<String, Map<Option, String>>();
    projects.forEach(
        (name, own) -> options.put(name, Collections.unmodifiableMap(new TreeMap<>(own))));
    projects = Collections.unmodifiableMap(options);
    created = Collections.unmodifiableSet(new TreeSet<>(created));
    dropped = Collections.unmodifiableSet(new TreeSet<>(dropped));
    limits = Collections.unmodifiableMap(new TreeMap<>(limits));
    paused = Collections.unmodifiableSet(new TreeSet<>(paused));
  }

  /** Reads what {@link #toJson} wrote. */
  public static Overrides fromJson(String json) throws InvalidPolicyException {
    return OverridesJson.read(json);
  }

  /** Returns the form in which a store keeps them. Equal overrides give the same text. */
  public String toJson() {
    return OverridesJson.write(this);
  }

  /** Sets an option of the organization. Null clears it, even if the file sets it. */
  public Overrides setOrganizationOption(Option option, @Nullable String value)
      throws InvalidChangeException {
    if (option.isProjectOnly()) {
      throw new InvalidChangeException(
          "Only a project has a " + option.sqlName() + ". Use ALTER PROJECT.");
    }
    Map<Option, String> options = put(organization, option, checked(option, value));
    return new Overrides(options, projects, created, dropped, limits, paused);
  }

  /** Sets an option of any project. Null clears it, even if the file sets it. */
  public Overrides setProjectOption(
      Policy policy, String project, Option option, @Nullable String value)
      throws InvalidChangeException {
    checkName(project);
    if (option == Option.RESERVATION && value != null) {
      reservation(policy, value);
    }
    Map<Option, String> options =
        put(projects.getOrDefault(project, Map.of()), option, checked(option, value));
    return new Overrides(
        organization, put(projects, project, options), created, dropped, limits, paused);
  }

  /** Adds a reservation. A target of 0 is none. */
  public Overrides createReservation(Policy policy, String name, long target)
      throws InvalidChangeException {
    checkName(name);
    String id = Kind.RESERVATION.id(name);
    if (policy.with(this).queue(id) != null) {
      throw new InvalidChangeException(
          "The reservation " + quote(name) + " exists already. Use ALTER RESERVATION.");
    }
    return new Overrides(
        organization,
        projects,
        toggle(created, name, true),
        toggle(dropped, name, false),
        put(limits, id, slots("target_job_concurrency", target, 0)),
        toggle(paused, id, false));
  }

  /** Sets a reservation's target. A target of 0 is none. */
  public Overrides alterReservation(Policy policy, String name, long target)
      throws InvalidChangeException {
    return withLimit(reservation(policy, name), slots("target_job_concurrency", target, 0));
  }

  /** Removes a reservation. Its projects run on demand. */
  public Overrides dropReservation(Policy policy, String name) throws InvalidChangeException {
    String id = reservation(policy, name).id();
    var unassigned = new TreeMap<>(projects);
    unassigned.replaceAll(
        (project, options) ->
            name.equals(options.get(Option.RESERVATION))
                ? put(options, Option.RESERVATION, CLEARED)
                : options);
    return new Overrides(
        organization,
        unassigned,
        toggle(created, name, false),
        toggle(dropped, name, true),
        put(limits, id, null),
        toggle(paused, id, false));
  }

  /** Sets the slots, or the ceiling, of each instance of a queue. Null goes back to the file's. */
  public Overrides setMaxConcurrent(Policy policy, String queue, @Nullable Long maxConcurrent)
      throws InvalidChangeException {
    QueueSpec spec = queue(policy, queue);
    int min = spec.dynamic() ? 0 : 1;
    return withLimit(
        spec, maxConcurrent == null ? null : slots("max_concurrent", maxConcurrent, min));
  }

  /** Stops every instance of a queue from admitting. */
  public Overrides pause(Policy policy, String queue) throws InvalidChangeException {
    return withPaused(queue(policy, queue).id(), true);
  }

  /** Lets a queue admit again, also one that has left the file since it was paused. */
  public Overrides resume(Policy policy, String queue) throws InvalidChangeException {
    for (Kind kind : Kind.values()) {
      if (paused.contains(kind.id(queue))) {
        return withPaused(kind.id(queue), false);
      }
    }
    return withPaused(queue(policy, queue).id(), false);
  }

  private Overrides withLimit(QueueSpec queue, @Nullable Integer limit) {
    return new Overrides(
        organization, projects, created, dropped, put(limits, queue.id(), limit), paused);
  }

  private Overrides withPaused(String id, boolean pause) {
    return new Overrides(
        organization, projects, created, dropped, limits, toggle(paused, id, pause));
  }

  private QueueSpec queue(Policy policy, String name) throws InvalidChangeException {
    String cure = "Name it as the policy does, with any variable, as in \"user.${USER}\".";
    return find(policy, List.of(Kind.values()), "queue", name, cure);
  }

  private QueueSpec reservation(Policy policy, String name) throws InvalidChangeException {
    return find(policy, List.of(Kind.RESERVATION), "reservation", name, "Use CREATE RESERVATION.");
  }

  private QueueSpec find(Policy policy, List<Kind> kinds, String what, String name, String cure)
      throws InvalidChangeException {
    var byName = new TreeMap<String, QueueSpec>();
    for (QueueSpec queue : policy.with(this).queues()) {
      if (kinds.contains(queue.kind())) {
        byName.putIfAbsent(queue.name(), queue);
      }
    }
    QueueSpec found = byName.get(name);
    if (found == null) {
      String hint = Spelling.didYouMean(name, byName.keySet(), cure);
      throw new InvalidChangeException("There is no " + what + " " + quote(name) + ". " + hint);
    }
    return found;
  }

  private static String checked(Option option, @Nullable String value)
      throws InvalidChangeException {
    if (value != null && !option.accepts(value)) {
      String never = option.isTimeout() ? ", or -1 to never wait" : "";
      throw outOfRange(option.sqlName(), option.min(), option.max() + never, quote(value));
    }
    return value == null ? CLEARED : value;
  }

  private static int slots(String option, long slots, int min) throws InvalidChangeException {
    if (slots < min || slots > PolicyLimits.COUNT) {
      throw outOfRange(option, min, Integer.toString(PolicyLimits.COUNT), Long.toString(slots));
    }
    return (int) slots;
  }

  private static InvalidChangeException outOfRange(String option, int min, String max, String got) {
    return new InvalidChangeException(
        option + " must be a whole number from " + min + " to " + max + ", not " + got + ".");
  }

  private static void checkName(String name) throws InvalidChangeException {
    if (!JsonValues.isName(name) || !name.equals(name.strip())) {
      throw new InvalidChangeException(quote(name) + " is no name. " + JsonValues.NAME_CURE);
    }
  }

  private static <K, V> Map<K, V> put(Map<K, V> map, K key, @Nullable V value) {
    var copy = new TreeMap<>(map);
    if (value == null) {
      copy.remove(key);
    } else {
      copy.put(key, value);
    }
    return copy;
  }

  private static Set<String> toggle(Set<String> set, String element, boolean present) {
    var copy = new TreeSet<>(set);
    if (present) {
      copy.add(element);
    } else {
      copy.remove(element);
    }
    return copy;
  }
}
