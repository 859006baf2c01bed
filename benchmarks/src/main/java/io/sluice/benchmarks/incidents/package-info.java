/**
 * The common incidents of an application with one database user and no tags, on a real PostgreSQL,
 * through Sluice and through its alternatives.
 *
 * <p>A <em>stack</em> is what stands between the application and the database, and a <em>line</em>
 * is one thread's way through it. A <em>job</em> is the work on one connection, and a
 * <em>request</em> is one or more jobs that somebody waits for. {@code Clients} repeat a request as
 * fast as it is answered, while {@code Arrivals} send it on a schedule.
 */
@NullMarked
package io.sluice.benchmarks.incidents;

import org.jspecify.annotations.NullMarked;
