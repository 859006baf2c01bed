/**
 * Queues, their order and their limits. Nothing here knows JDBC or blocks a thread.
 *
 * <ul>
 *   <li>A <b>queue</b> of the policy is a {@link io.sluice.internal.queue.Template}. It has one
 *       <b>instance</b> for each expanded name and partition.
 *   <li>An instance has a limit of <b>slots</b>, and a waiting room.
 *   <li>A <b>chain</b> is the instances that one statement must pass, in order.
 *   <li>A <b>place</b> is a statement's claim on an instance, from arrival to release, whether it
 *       holds a slot there, waits there or has not got that far.
 *   <li>An <b>admission</b> is a slot in every instance of a chain.
 *   <li>An <b>overdraft</b> is a slot taken over the limit, where waiting could deadlock.
 * </ul>
 */
@NullMarked
package io.sluice.internal.queue;

import org.jspecify.annotations.NullMarked;
