package io.sluice.internal.config;

import io.sluice.Priority;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.policy.read.Durations;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.support.Spelling;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a request that a caller can set through a SQL comment, a scope or the connection's
 * settings. A null component is not set.
 */
public record Hints(
    @Nullable String source,
    @Nullable String project,
    @Nullable Priority priority,
    @Nullable String partition,
    Map<String, String> tags) {

  private static final String TIMEOUT = Setting.PREFIX + "timeout";
  private static final List<String> COMMENT_KEYS =
      List.of(
          Setting.SOURCE.key(),
          Setting.PROJECT.key(),
          Setting.PRIORITY.key(),
          Setting.PARTITION.key(),
          TIMEOUT);

  /** Returns the timeout that a text's comments give, if any. */
  public static @Nullable Duration timeout(Map<String, String> pairs) throws Refusal {
    String text = pairs.get(TIMEOUT);
    Duration timeout = text == null ? null : Durations.parse(text.strip());
    if (text != null && timeout == null) {
      throw new Refusal(
          Reason.QUERY_REJECTED,
          TIMEOUT
              + " is "
              + Spelling.quote(text)
              + ". Give a length of time above zero with its unit, such as '2s' or '500ms'.");
    }
    return timeout;
  }

  /**
   * Reads the hints in a text's comments. A misspelt hint is refused, because ignoring it would
   * silently put the statement in the wrong queue.
   */
  public static Hints ofComments(Map<String, String> pairs) throws Refusal {
    for (String key : pairs.keySet()) {
      if (key.startsWith(Setting.PREFIX) && !COMMENT_KEYS.contains(key)) {
        throw new Refusal(
            Reason.QUERY_REJECTED,
            "a comment can't set "
                + Spelling.quote(key)
                + ". "
                + Spelling.didYouMean(
                    key, COMMENT_KEYS, "Use one of " + String.join(", ", COMMENT_KEYS) + "."));
      }
    }
    return new Hints(
        pairs.get(Setting.SOURCE.key()),
        pairs.get(Setting.PROJECT.key()),
        priority(pairs.get(Setting.PRIORITY.key()), Reason.QUERY_REJECTED),
        pairs.get(Setting.PARTITION.key()),
        pairs);
  }

  public static @Nullable Priority priority(@Nullable String word, Reason ifUnknown)
      throws Refusal {
    if (word == null) {
      return null;
    }
    for (Priority priority : Priority.values()) {
      if (priority.name().equalsIgnoreCase(word.strip())) {
        return priority;
      }
    }
    throw new Refusal(
        ifUnknown, "sluice.priority is " + Spelling.quote(word) + ". Use interactive or batch.");
  }

  /** Returns these hints, with each unset value taken from the weaker ones. */
  public Hints over(Hints weaker) {
    Map<String, String> allTags = tags.isEmpty() ? weaker.tags : tags;
    if (!tags.isEmpty() && !weaker.tags.isEmpty()) {
      allTags = new HashMap<>(weaker.tags);
      allTags.putAll(tags);
    }
    return new Hints(
        source != null ? source : weaker.source,
        project != null ? project : weaker.project,
        priority != null ? priority : weaker.priority,
        partition != null ? partition : weaker.partition,
        allTags);
  }

  /** Builds a statement's request from these hints and its comments, which take precedence. */
  public Request request(String user, Dialect dialect, SqlFacts sql) throws Refusal {
    Hints all = ofComments(sql.pairs()).over(this);
    return all.request(user, dialect, all.tags.keySet());
  }

  /**
   * Builds a request with only the named tags. A tag such as a trace id would make every request
   * distinct, and defeat the routing cache.
   */
  public Request request(String user, Dialect dialect, Set<String> tagNames) {
    Map<String, String> kept = Map.of();
    if (!tags.isEmpty() && !tagNames.isEmpty()) {
      kept = new HashMap<>(tags);
      kept.keySet().retainAll(tagNames);
    }
    return new Request(
        user,
        dialect.foldsUserNames(),
        Objects.requireNonNullElse(source, ""),
        Objects.requireNonNullElse(project, ""),
        Objects.requireNonNullElse(priority, Priority.INTERACTIVE),
        Objects.requireNonNullElse(partition, ""),
        kept);
  }
}
