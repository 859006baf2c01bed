/**
 * How many slots a queue has. Nothing here reads a clock, takes a lock or starts a thread. Start
 * with {@link io.sluice.internal.limit.DynamicLimit}.
 */
@NullMarked
package io.sluice.internal.limit;

import org.jspecify.annotations.NullMarked;
