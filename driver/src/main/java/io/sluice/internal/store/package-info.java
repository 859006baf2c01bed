/**
 * One set of limits for many processes. Waiters and the scheduler stay in each process, and a
 * {@link io.sluice.internal.store.Store} keeps the counts and says which process a free slot goes
 * to. Start with {@link io.sluice.internal.store.Leases}.
 *
 * <ul>
 *   <li>A <b>sync</b> carries all that a process has to say, and renews its <b>lease</b>. When that
 *       runs out, the store takes back the process's slots.
 *   <li>A <b>claim</b> is a process's part in one instance. A <b>report</b> states it in absolute
 *       counts, so that nothing depends on an earlier sync having arrived.
 *   <li>A <b>grant</b> gives a slot to one waiter, which its <b>ticket</b> names.
 *   <li>For the <b>reuse time</b> after a grant, a process may start other statements on the slot.
 *   <li>A store that does not answer is <b>away</b>.
 * </ul>
 */
@NullMarked
package io.sluice.internal.store;

import org.jspecify.annotations.NullMarked;
