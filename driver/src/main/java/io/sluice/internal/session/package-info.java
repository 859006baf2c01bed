/**
 * How long an admission lasts. A <b>session</b> is Sluice's view of one connection, and a
 * <b>call</b> is one execution of a statement, with the results that it leaves open. A session is
 * <b>pinned</b> while it may hold locks that others wait for. Nothing here knows JDBC.
 */
@NullMarked
package io.sluice.internal.session;

import org.jspecify.annotations.NullMarked;
