package io.sluice.internal.policy;

import io.sluice.internal.policy.QueueSpec.Kind;
import io.sluice.internal.policy.match.Expression;
import io.sluice.internal.policy.match.NameTemplate;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.policy.match.Rule;
import io.sluice.internal.policy.read.InvalidPolicyException.Fault;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The queues, rules and project options in force: a policy file with an administrator's overrides
 * applied. Immutable.
 *
 * <p>Routing has two steps, because a connection's request seldom changes and its SQL always does.
 * {@link #candidates} tests the conditions on the request, and its result can be cached. Each
 * statement then takes the first candidate that {@linkplain Rule#matches(SqlFacts) matches} its
 * SQL.
 */
public final class Policy {
  /** The project of a request with neither project nor user, as on SQLite. */
  public static final String ANONYMOUS_PROJECT = "default";

  private static final String DEFAULT_QUEUE = "default";

  private final PolicyDefinition file;
  private final Overrides overrides;
  private final Map<String, QueueSpec> queues = new LinkedHashMap<>();
  private final ProjectResolver projects;
  private final Set<String> tagNames = new HashSet<>();
  private final Set<String> foldedAdmins = new HashSet<>();
  private final @Nullable QueueSpec onDemand;

  Policy(PolicyDefinition file, Overrides overrides) {
    this.file = file;
    this.overrides = overrides;
    file.queues().forEach(this::add);
    var reservations = new LinkedHashMap<String, QueueSpec>();
    for (QueueSpec reservation : file.reservations()) {
      reservations.put(reservation.name(), reservation);
    }
    reservations.keySet().removeAll(overrides.dropped());
    for (String name : overrides.created()) {
      reservations.put(name, QueueSpec.reservation(name, 0, file.hasStore()));
    }
    onDemand =
        file.hasReservations() || !reservations.isEmpty()
            ? add(QueueSpec.dynamic(QueueSpec.ON_DEMAND_NAME, Kind.ON_DEMAND, 0, file.hasStore()))
            : null;
    reservations.values().forEach(this::add);
    projects = new ProjectResolver(file, overrides, reservations.keySet());
    file.rules().forEach(rule -> rule.addTagNames(tagNames));
    admins().forEach(admin -> foldedAdmins.add(Spelling.fold(admin)));
  }

  /** Returns the policy of a database that has none: one fair queue with a dynamic limit. */
  public static Policy defaultPolicy() {
    return defaultPolicy(false);
  }

  /** Returns the default policy, with its queue shared if there is a store. */
  public static Policy defaultPolicy(boolean hasStore) {
    return new Policy(
        new PolicyDefinition(
            "the default policy",
            hasStore,
            List.of(
                new QueueSpec(
                    DEFAULT_QUEUE,
                    Kind.QUEUE,
                    0,
                    QueueSpec.UNBOUNDED,
                    false,
                    true,
                    true,
                    null,
                    hasStore,
                    false,
                    0)),
            List.of(Rule.implicit(List.of(NameTemplate.literal(DEFAULT_QUEUE)), null)),
            false,
            List.of(),
            Map.of(),
            PolicyDefinition.Organization.DEFAULT,
            Map.of()),
        Overrides.NONE);
  }

  /**
   * Returns the file with these overrides, in place of any that it has now. An override whose queue
   * or reservation has left the file has no effect.
   */
  public Policy with(Overrides overrides) {
    return new Policy(file, overrides);
  }

  /**
   * Returns, in order, the rules whose conditions on the request hold. The last one doesn't read
   * SQL, so some candidate matches every statement.
   */
  public List<Rule> candidates(Request request) {
    Request filled = withDefaultProject(request);
    var candidates = new ArrayList<Rule>(2);
    try {
      for (Rule rule : file.rules()) {
        if (rule.matches(filled, request.project().isEmpty())) {
          candidates.add(rule);
          if (!rule.readsSql()) {
            return List.copyOf(candidates);
          }
        }
      }
      boolean implied = file.rules().isEmpty() && onDemand != null;
      candidates.add(implied ? Rule.RESERVATION_ONLY : Rule.NO_MATCH);
    } catch (Expression.TooCostlyException e) {
      candidates.add(Rule.implicit(List.of(), e.getMessage()));
    }
    return List.copyOf(candidates);
  }

  /** Returns the route of the first rule whose conditions all hold. */
  public Route route(Request request, SqlFacts sql) {
    for (Rule rule : candidates(request)) {
      if (rule.matches(sql)) {
        return route(rule, request);
      }
    }
    throw new AssertionError("The last candidate matches every statement");
  }

  /** Returns the route that one of this policy's {@link #candidates} gives a request. */
  public Route route(Rule rule, Request request) {
    Request assigned = withCanonicalProject(rule.assign(withDefaultProject(request)));
    ProjectOptions options = projects.options(assigned.project());
    Duration timeout = rule.queueTimeout();
    return new Route(
        assigned,
        rule,
        rule.denial(),
        rule.denies() ? List.of() : chain(rule, assigned, options),
        options,
        timeout != null ? timeout : projects.queueTimeout(assigned.project(), assigned.priority()),
        rule.maxRunTime());
  }

  /** Routes a statement, and tells why each rule before the winner lost. */
  public Explanation explain(Request request, SqlFacts sql) {
    Request filled = withDefaultProject(request);
    var misses = new ArrayList<Explanation.Miss>();
    for (Rule rule : file.rules()) {
      String reason = rule.whyNot(filled, request.project().isEmpty(), sql);
      if (reason == null) {
        break;
      }
      misses.add(new Explanation.Miss(rule, reason));
    }
    return new Explanation(route(request, sql), List.copyOf(misses));
  }

  /** Returns what loads but is unlikely to be meant, such as a rule that can never match. */
  public List<Fault> warnings() {
    return PolicyWarnings.of(file);
  }

  /** Returns the name of the policy's file, as messages show it. */
  public String name() {
    return file.file();
  }

  /** Returns the administrator's changes that are applied to the file. */
  public Overrides overrides() {
    return overrides;
  }

  /** Returns the rules, in order. A policy with reservations may have none. */
  public List<Rule> rules() {
    return file.rules();
  }

  /** Returns the tags that routing reads. No other tag changes a route. */
  public Set<String> tagNames() {
    return Collections.unmodifiableSet(tagNames);
  }

  /** Returns the queues of all kinds, by rank. */
  public Collection<QueueSpec> queues() {
    return Collections.unmodifiableCollection(queues.values());
  }

  /** Returns the queue with that {@linkplain QueueSpec#id id}, if there is one. */
  public @Nullable QueueSpec queue(String id) {
    return queues.get(id);
  }

  /** Returns the projects that have options of their own. */
  public Set<String> projects() {
    return projects.names();
  }

  /** Returns the options in effect for any project, named in the policy or not. */
  public ProjectOptions options(String project) {
    return projects.options(project);
  }

  /** Returns each option's value for a project, with the level at which it was set. */
  public List<EffectiveOption> effectiveOptions(String project) {
    return projects.effective(project);
  }

  /** Returns the administrators' names, as written. */
  public Set<String> admins() {
    return Collections.unmodifiableSet(file.organization().admins());
  }

  /** Returns whether a user may change things, and see and cancel the statements of others. */
  public boolean isAdmin(String user, boolean userFolds) {
    return userFolds ? foldedAdmins.contains(Spelling.fold(user)) : admins().contains(user);
  }

  /** Returns how long an admission may go unused while somebody waits for it. */
  public Duration idleTimeout() {
    return file.organization().idleTimeout();
  }

  /** Returns how long a statement may wait inside a transaction or beside an open result. */
  public Duration transactionQueueTimeout() {
    return file.organization().transactionQueueTimeout();
  }

  /** Returns false for a dry run, in which nothing waits or is refused. */
  public boolean enforce() {
    return file.organization().enforce();
  }

  private QueueSpec add(QueueSpec written) {
    String id = written.id();
    int limit = overrides.limits().getOrDefault(id, written.maxConcurrent());
    // "No ceiling" may have been set while the file still made this queue dynamic.
    int slots = limit == 0 && !written.dynamic() ? written.maxConcurrent() : limit;
    QueueSpec queue = written.with(slots, overrides.paused().contains(id), queues.size());
    queues.put(id, queue);
    return queue;
  }

  private Request withDefaultProject(Request request) {
    return request.project().isEmpty()
        ? request.with(projects.defaultFor(request), request.priority(), request.partition())
        : request;
  }

  /**
   * Where user names ignore case, gives a project that is named after its user one spelling.
   * Otherwise {@code ann} and {@code ANN} would be two projects.
   */
  private Request withCanonicalProject(Request request) {
    boolean isUser =
        request.userFolds()
            && !projects.names().contains(request.project())
            && Spelling.fold(request.project()).equals(request.canonicalUser());
    return isUser
        ? request.with(projects.defaultFor(request), request.priority(), request.partition())
        : request;
  }

  @SuppressWarnings("ReferenceEquality")
  private List<QueueRef> chain(Rule rule, Request request, ProjectOptions options) {
    var chain = new ArrayList<QueueRef>(rule.chain().size() + 1);
    for (NameTemplate name : rule.chain()) {
      QueueSpec queue = defined(Kind.QUEUE, name.text());
      String partition = queue.partitioned() ? request.partition() : "";
      chain.add(new QueueRef(queue, name.expand(request), partition));
    }
    boolean unlimited = chain.isEmpty() && rule != Rule.RESERVATION_ONLY;
    if (onDemand != null && !unlimited) {
      String reservation = options.reservation();
      chain.add(
          reservation == null
              ? new QueueRef(onDemand, QueueSpec.ON_DEMAND_PREFIX + request.project(), "")
              : new QueueRef(defined(Kind.RESERVATION, reservation), reservation, ""));
    }
    return List.copyOf(chain);
  }

  private QueueSpec defined(Kind kind, String name) {
    return Objects.requireNonNull(queues.get(kind.id(name)), "The rule is another policy's");
  }
}
