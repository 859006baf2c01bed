/**
 * One running set of queues, an <b>engine</b>: the settings that select it, the routing of a
 * connection's statements, and the background work that keeps it moving.
 */
@NullMarked
package io.sluice.internal.runtime;

import org.jspecify.annotations.NullMarked;
