/** General tools that know nothing of queues: the log, threads, the clock and a bounded cache. */
@NullMarked
package io.sluice.internal.support;

import org.jspecify.annotations.NullMarked;
