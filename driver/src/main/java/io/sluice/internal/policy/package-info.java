/**
 * Turns a policy file into an immutable {@link io.sluice.internal.policy.Policy}, and a request
 * into the chain of queues that it must pass.
 *
 * <ul>
 *   <li>A <b>request</b> is who asks: user, source, project, priority, partition and tags.
 *   <li>A <b>rule</b> has conditions, and either a chain or a reason to deny. The first whose
 *       conditions all hold wins.
 *   <li>A <b>route</b> is the outcome: the request as the rule assigned it, its chain and its
 *       timeouts.
 *   <li>A <b>fault</b> is one mistake in a file, with its line and its cure.
 *   <li><b>Overrides</b> are an administrator's changes, which lie over the file.
 * </ul>
 *
 * <p>An application's first connection waits for this package on a cold JVM. Loading and routing
 * therefore use no streams, lambdas or generated {@code equals}, each of which costs tens of
 * milliseconds to link, and load RE2/J only for a rule that needs it.
 */
@NullMarked
package io.sluice.internal.policy;

import org.jspecify.annotations.NullMarked;
