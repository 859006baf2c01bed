/** General tools that know nothing of queues: the log, threads, the clock and a few collections. */
@NullMarked
package io.sluice.internal.support;

import org.jspecify.annotations.NullMarked;
