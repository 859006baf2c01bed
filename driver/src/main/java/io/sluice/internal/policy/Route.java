package io.sluice.internal.policy;

import io.sluice.internal.policy.match.Request;
import io.sluice.internal.policy.match.Rule;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the policy decides for a statement.
 *
 * @param request after the rule's {@code assign} and the defaults, so its project is never empty
 * @param rejection why the statement may not run, or null if it may
 * @param chain empty for a statement that is rejected or has no limit at all
 * @param queueTimeout the rule's, else the project's, else the organization's; negative to never
 *     wait, and null if the policy sets none, which leaves the default in {@code options}
 */
public record Route(
    Request request,
    Rule rule,
    @Nullable String rejection,
    List<QueueRef> chain,
    ProjectOptions options,
    @Nullable Duration queueTimeout,
    @Nullable Duration maxRunTime) {

  /** Returns how long the statement may wait over its whole chain, set or by default. */
  public Duration effectiveQueueTimeout() {
    return queueTimeout != null ? queueTimeout : options.queueTimeout(request.priority());
  }
}
