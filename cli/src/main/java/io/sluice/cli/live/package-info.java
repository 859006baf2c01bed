/** Takes snapshots of running queues, in a JVM or a store, and shows them in a terminal. */
@NullMarked
package io.sluice.cli.live;

import org.jspecify.annotations.NullMarked;
