/**
 * Turns a policy file into an immutable {@link io.sluice.internal.policy.Policy}, and a request
 * into the chain of queues that it must pass. Start with {@link
 * io.sluice.internal.policy.PolicyReader}.
 *
 * <ul>
 *   <li>A <b>request</b> says who is asking: user, source, project, priority, partition and tags.
 *   <li>A <b>rule</b> has conditions, and either a chain or a reason to deny. The first rule whose
 *       conditions all hold wins.
 *   <li>A <b>route</b> is the outcome: the request as the rule assigned it, its chain and its
 *       timeouts.
 *   <li>A <b>fault</b> is one mistake in a file, with its line and a <b>cure</b> that says how to
 *       fix it.
 *   <li><b>Overrides</b> are an administrator's changes, which take precedence over the file.
 * </ul>
 *
 * <p>This package uses {@code read} and {@code match}, and they don't use it.
 */
@NullMarked
package io.sluice.internal.policy;

import org.jspecify.annotations.NullMarked;
