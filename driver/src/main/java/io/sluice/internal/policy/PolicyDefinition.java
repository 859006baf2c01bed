package io.sluice.internal.policy;

import io.sluice.internal.policy.match.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a policy file says, before any override.
 *
 * @param queues those under {@code queues}, in an order that every chain follows
 * @param hasReservations whether the file has that key, even with nothing under it
 * @param lines where each queue and reservation is defined, by id
 */
record PolicyDefinition(
    String file,
    boolean hasStore,
    List<QueueSpec> queues,
    List<Rule> rules,
    boolean hasReservations,
    List<QueueSpec> reservations,
    Map<String, Map<Option, String>> projects,
    Organization organization,
    Map<String, Integer> lines) {

  record Organization(
      Map<Option, String> options,
      Set<String> admins,
      Duration idleTimeout,
      Duration transactionQueueTimeout,
      boolean enforce) {

    static final Organization DEFAULT =
        new Organization(Map.of(), Set.of(), Duration.ofSeconds(10), Duration.ofMinutes(5), true);
  }
}
