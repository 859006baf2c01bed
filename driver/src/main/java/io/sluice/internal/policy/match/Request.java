package io.sluice.internal.policy.match;

import io.sluice.Priority;
import io.sluice.internal.support.Spelling;
import java.util.Map;

/**
 * Who is running a statement, and how: everything that routing uses, apart from the SQL.
 *
 * @param userFolds whether the database ignores the case of user names, so that Sluice must too
 * @param project empty if unset, in which case the project is named after the user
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

  /** Returns the user as queue names spell it: in lower case if the database ignores case. */
  public String canonicalUser() {
    return userFolds ? Spelling.fold(user) : user;
  }

  public Request with(String project, Priority priority, String partition) {
    return new Request(user, userFolds, source, project, priority, partition, tags);
  }
}
