/**
 * Decides who runs, waits or is refused. Nothing here knows JDBC or a store, or blocks a thread.
 * Start with {@link io.sluice.internal.queue.Scheduler}.
 *
 * <ul>
 *   <li>A queue of the policy is a <b>template</b>. It has one <b>instance</b> for each expanded
 *       name and partition.
 *   <li>An instance has a limit of <b>slots</b>, and a waiting room.
 *   <li>A <b>chain</b> is the instances that one statement must pass, in order.
 *   <li>A statement has a <b>place</b> in each instance of its chain from arrival to release,
 *       whether it holds a slot there, waits there or has not got that far.
 *   <li>An <b>admission</b> is a slot in every instance of a chain.
 *   <li>An <b>overdraft</b> is a slot taken over the limit, where waiting could deadlock.
 * </ul>
 */
@NullMarked
package io.sluice.internal.queue;

import org.jspecify.annotations.NullMarked;
