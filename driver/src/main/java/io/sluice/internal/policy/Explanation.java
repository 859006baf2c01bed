package io.sluice.internal.policy;

import io.sluice.internal.policy.match.Rule;
import java.util.List;

/**
 * A statement's route, with the reason why each earlier rule didn't match.
 *
 * @param misses the rules before the winner, in order
 */
public record Explanation(Route route, List<Miss> misses) {
  /** A rule that lost, and its first condition that didn't hold. It never repeats the SQL. */
  public record Miss(Rule rule, String reason) {}
}
