/**
 * Looks for workloads that fare worse with Sluice, and no policy, than without it.
 *
 * <p>{@code WorkloadGenerator} makes a {@code Workload} from a seed, by combining {@code Patterns}.
 * A workload is plain data: <em>groups</em> of clients, each of which repeats a <em>script</em> of
 * <em>steps</em>. A {@code Runner} plays it, on a real server or on a simulated one, and returns an
 * {@code Outcome}. A {@code Comparison} sets the outcome with Sluice beside the one without.
 */
@NullMarked
package io.sluice.benchmarks.harm;

import org.jspecify.annotations.NullMarked;
