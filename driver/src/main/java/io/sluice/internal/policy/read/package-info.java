/**
 * Loads the text of a policy, parses its JSON, and reads values and rules from it. The readers
 * collect faults and go on, so that the author of a file sees all of its mistakes at once.
 */
@NullMarked
package io.sluice.internal.policy.read;

import org.jspecify.annotations.NullMarked;
