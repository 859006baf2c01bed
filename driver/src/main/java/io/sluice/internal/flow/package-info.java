/**
 * What statements cost. A <b>flow</b> is the admissions that have the same project, partition,
 * source and first fingerprint. The fair order, the dynamic limit and deadlines all go by the
 * timings that are kept here. Everything is guarded by the scheduler's lock.
 */
@NullMarked
package io.sluice.internal.flow;

import org.jspecify.annotations.NullMarked;
