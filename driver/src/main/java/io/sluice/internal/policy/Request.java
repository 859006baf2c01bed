package io.sluice.internal.policy;

import io.sluice.Priority;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that routing knows of a statement, apart from its SQL.
 *
 * @param userFolds whether the database ignores the case of user names, so that Sluice must too
 * @param project empty if unset, which makes it the user
 */
public record Request(
    String user,
    boolean userFolds,
    String source,
    String project,
    Priority priority,
    String partition,
    Map<String, String> tags) {

  public Request {
    tags = Map.copyOf(tags);
  }

  /** Returns a tag's value, which is empty if it is missing. */
  public String tag(String name) {
    return tags.getOrDefault(name, "");
  }

  /** Returns the one spelling that stands for this user in names. */
  public String canonicalUser() {
    return userFolds ? Spelling.fold(user) : user;
  }

  Request with(String project, Priority priority, String partition) {
    return new Request(user, userFolds, source, project, priority, partition, tags);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Request that
        && userFolds == that.userFolds
        && priority == that.priority
        && user.equals(that.user)
        && source.equals(that.source)
        && project.equals(that.project)
        && partition.equals(that.partition)
        && tags.equals(that.tags);
  }

  @Override
  public int hashCode() {
    int hash = user.hashCode();
    hash = 31 * hash + source.hashCode();
    hash = 31 * hash + project.hashCode();
    hash = 31 * hash + partition.hashCode();
    hash = 31 * hash + priority.hashCode();
    return 31 * hash + tags.hashCode();
  }
}
