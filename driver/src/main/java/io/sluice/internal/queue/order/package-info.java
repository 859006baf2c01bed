/**
 * The order in which one queue instance serves its waiters: first come or fair, and interactive
 * before batch. Start with {@link io.sluice.internal.queue.order.WaitingRoom}.
 */
@NullMarked
package io.sluice.internal.queue.order;

import org.jspecify.annotations.NullMarked;
