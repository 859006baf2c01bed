/** The counters and wait times of queues, and the immutable copies of them that views show. */
@NullMarked
package io.sluice.internal.queue.stats;

import org.jspecify.annotations.NullMarked;
