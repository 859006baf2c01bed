package io.sluice.internal.policy.match;

import io.sluice.Priority;
import io.sluice.internal.sql.SqlFacts;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rule of a policy: its conditions, and what happens to a statement that meets them all.
 *
 * @param number its position in the file, from 1, or 0 for a rule that the file only implies
 * @param line the line on which it starts, or 0 likewise
 * @param onSql its {@code statementType}, {@code sql} and {@code table} conditions
 * @param chain its queues, without the reservation that may follow
 * @param denial the reason that it gives for rejecting, if it does
 * @param assigns its values for {@code project}, {@code priority} and {@code partition}
 * @param queueTimeout its own queue timeout, if it has one; negative to never wait
 * @param maxRunTime how long one statement may run, if that is limited
 */
public record Rule(
    int number,
    int line,
    List<Condition> onRequest,
    List<Condition> onSql,
    List<NameTemplate> chain,
    @Nullable String denial,
    Map<String, NameTemplate> assigns,
    @Nullable Duration queueTimeout,
    @Nullable Duration maxRunTime) {

  /** The implied last rule, which rejects a statement that no rule of the file matches. */
  public static final Rule NO_MATCH = implicit(List.of(), "no rule matches");

  /** The implied rule of a policy that has reservations and no rules. */
  public static final Rule RESERVATION_ONLY = implicit(List.of(), null);

  public static Rule implicit(List<NameTemplate> queues, @Nullable String deny) {
    return new Rule(0, 0, List.of(), List.of(), queues, deny, Map.of(), null, null);
  }

  public boolean readsSql() {
    return !onSql.isEmpty();
  }

  public boolean denies() {
    return denial != null;
  }

  /** Returns whether its conditions on the SQL hold. */
  public boolean matches(SqlFacts sql) {
    return firstMiss(sql) == null;
  }

  /** Returns each condition's key and expression, as written. */
  public Map<String, String> conditions() {
    var written = new LinkedHashMap<String, String>();
    allConditions().forEach(condition -> written.put(condition.key(), condition.pattern()));
    return written;
  }

  /** Returns the names in its chain as written. */
  public List<String> queues() {
    return chain.stream().map(NameTemplate::text).toList();
  }

  /** Returns what it assigns to {@code project}, {@code priority} and {@code partition}. */
  public Map<String, String> assignments() {
    var written = new LinkedHashMap<String, String>();
    assigns.forEach((key, value) -> written.put(key, value.text()));
    return written;
  }

  @Override
  public String toString() {
    return number == 0 ? "no rule" : "rule " + number + " (line " + line + ")";
  }

  public List<Condition> allConditions() {
    return Stream.concat(onRequest.stream(), onSql.stream()).toList();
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
    if (assigns.isEmpty()) {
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
    onRequest.stream().map(Condition::tag).filter(tag -> !tag.isEmpty()).forEach(names::add);
    chain.forEach(queue -> queue.addTagNames(names));
    assigns.values().forEach(value -> value.addTagNames(names));
  }

  private String assigned(String key, Request request, String otherwise) {
    NameTemplate template = assigns.get(key);
    String value = template == null ? "" : template.expand(request);
    return value.isEmpty() ? otherwise : value;
  }
}
