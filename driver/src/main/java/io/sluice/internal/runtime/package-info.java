/**
 * Runs the queues. An <b>engine</b> is one set of queues under one policy, with the routing of its
 * connections' statements and its reloads. The {@link io.sluice.internal.runtime.SluiceRuntime}
 * owns all engines and their background work.
 */
@NullMarked
package io.sluice.internal.runtime;

import org.jspecify.annotations.NullMarked;
