package io.sluice.internal.policy.match;

import io.sluice.Priority;
import io.sluice.internal.sql.SqlFacts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rule of a policy: its conditions, and what happens to a statement that meets them all.
 * Immutable.
 */
public final class Rule {
  /** The implied last rule, which rejects a statement that no rule of the file matches. */
  public static final Rule NO_MATCH = implicit(List.of(), "no rule matches");

  /** The implied rule of a policy that has reservations and no rules. */
  public static final Rule RESERVATION_ONLY = implicit(List.of(), null);

  /** What a rule does. The keys of {@code assign} are project, priority and partition. */
  public record Action(
      List<NameTemplate> queues,
      @Nullable String deny,
      Map<String, NameTemplate> assign,
      @Nullable Duration queueTimeout,
      @Nullable Duration maxRunTime) {}

  private final int number;
  private final int line;
  private final Condition[] onRequest;
  private final Condition[] onSql;
  private final Action action;

  public Rule(int number, int line, List<Condition> conditions, Action action) {
    this.number = number;
    this.line = line;
    this.action = action;
    var request = new ArrayList<Condition>();
    var sql = new ArrayList<Condition>();
    for (Condition condition : conditions) {
      (condition.subject().readsSql() ? sql : request).add(condition);
    }
    onRequest = request.toArray(new Condition[0]);
    onSql = sql.toArray(new Condition[0]);
  }

  public static Rule implicit(List<NameTemplate> queues, @Nullable String deny) {
    return new Rule(0, 0, List.of(), new Action(queues, deny, Map.of(), null, null));
  }

  /** Returns its position in the file, from 1, or 0 for a rule that the file only implies. */
  public int number() {
    return number;
  }

  /** Returns the line on which it starts, or 0 for a rule that the file only implies. */
  public int line() {
    return line;
  }

  /** Returns whether it has a {@code sql}, {@code table} or {@code statementType} condition. */
  public boolean readsSql() {
    return onSql.length > 0;
  }

  /** Returns whether it rejects what it matches. */
  public boolean denies() {
    return action.deny() != null;
  }

  /** Returns whether its conditions on the SQL hold. */
  public boolean matches(SqlFacts sql) {
    return firstMiss(sql) == null;
  }

  /** Returns each condition's key and expression, as written. */
  public Map<String, String> conditions() {
    var written = new LinkedHashMap<String, String>();
    for (Condition condition : allConditions()) {
      written.put(condition.key(), condition.pattern());
    }
    return Collections.unmodifiableMap(written);
  }

  /** Returns the names in its chain as written, without the reservation that may follow. */
  public List<String> queues() {
    return action.queues().stream().map(NameTemplate::text).toList();
  }

  /** Returns what it assigns to {@code project}, {@code priority} and {@code partition}. */
  public Map<String, String> assignments() {
    var written = new LinkedHashMap<String, String>();
    action.assign().forEach((key, value) -> written.put(key, value.text()));
    return Collections.unmodifiableMap(written);
  }

  /** Returns the reason that it gives for rejecting, if it does. */
  public @Nullable String denial() {
    return action.deny();
  }

  /** Returns its own queue timeout, if it has one; negative to never wait. */
  public @Nullable Duration queueTimeout() {
    return action.queueTimeout();
  }

  /** Returns how long one statement may run, if that is limited. */
  public @Nullable Duration maxRunTime() {
    return action.maxRunTime();
  }

  @Override
  public String toString() {
    return number == 0 ? "no rule" : "rule " + number + " (line " + line + ")";
  }

  public List<NameTemplate> chain() {
    return action.queues();
  }

  public List<Condition> allConditions() {
    var all = new ArrayList<>(List.of(onRequest));
    Collections.addAll(all, onSql);
    return all;
  }

  /** Returns whether its conditions on the request hold. */
  public boolean matches(Request request, boolean projectIsUser) {
    return firstMiss(request, projectIsUser) == null;
  }

  private @Nullable Condition firstMiss(Request request, boolean projectIsUser) {
    for (Condition condition : onRequest) {
      try {
        if (!condition.holds(request, projectIsUser)) {
          return condition;
        }
      } catch (Expression.TooCostlyException e) {
        throw new Expression.TooCostlyException(
            this + " can't be tested: the " + condition.key() + " " + e.getMessage());
      }
    }
    return null;
  }

  /** Returns why it doesn't match, or null if the search for a rule ends here. */
  public @Nullable String whyNot(Request request, boolean projectIsUser, SqlFacts sql) {
    try {
      Condition miss = firstMiss(request, projectIsUser);
      if (miss != null) {
        return miss.whyNot(request);
      }
    } catch (Expression.TooCostlyException e) {
      return null;
    }
    Condition miss = firstMiss(sql);
    return miss == null ? null : miss.whyNot(sql);
  }

  private @Nullable Condition firstMiss(SqlFacts sql) {
    for (Condition condition : onSql) {
      if (!condition.holds(sql)) {
        return condition;
      }
    }
    return null;
  }

  /**
   * Applies {@code assign}. A value that expands to nothing, or to an unknown priority, is ignored.
   */
  public Request assign(Request request) {
    if (action.assign().isEmpty()) {
      return request;
    }
    Priority priority = request.priority();
    String word = assigned("priority", request, "");
    for (Priority candidate : Priority.values()) {
      if (candidate.name().equalsIgnoreCase(word)) {
        priority = candidate;
      }
    }
    return request.with(
        assigned("project", request, request.project()),
        priority,
        assigned("partition", request, request.partition()));
  }

  public void addTagNames(Set<String> names) {
    for (Condition condition : onRequest) {
      if (!condition.tag().isEmpty()) {
        names.add(condition.tag());
      }
    }
    for (NameTemplate queue : action.queues()) {
      queue.addTagNames(names);
    }
    for (NameTemplate value : action.assign().values()) {
      value.addTagNames(names);
    }
  }

  private String assigned(String key, Request request, String otherwise) {
    NameTemplate template = action.assign().get(key);
    String value = template == null ? "" : template.expand(request);
    return value.isEmpty() ? otherwise : value;
  }
}
