/**
 * Tests a {@link io.sluice.internal.policy.match.Request} and its SQL against the conditions of a
 * {@link io.sluice.internal.policy.match.Rule}, and expands the variables in the names that the
 * rule gives.
 */
@NullMarked
package io.sluice.internal.policy.match;

import org.jspecify.annotations.NullMarked;
