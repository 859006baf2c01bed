/**
 * How long a connection keeps its admission. Nothing here knows JDBC. Start with {@link
 * io.sluice.internal.session.Session}.
 *
 * <ul>
 *   <li>A <b>session</b> is Sluice's view of one connection.
 *   <li>An <b>execution</b> is one run of a statement, with the results that it leaves open.
 *   <li>A session is <b>pinned</b> while it may hold database locks that others wait for.
 * </ul>
 */
@NullMarked
package io.sluice.internal.session;

import org.jspecify.annotations.NullMarked;
