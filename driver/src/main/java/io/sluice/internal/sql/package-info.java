/**
 * What a statement is, told from its text alone. {@link io.sluice.internal.sql.SqlFacts} is the way
 * in.
 *
 * <p>A <em>text</em> is the string that a caller hands to JDBC, and holds any number of
 * <em>statements</em>. A text is <em>free</em> if each of them only controls or probes the session,
 * and a <em>plain read</em> if none of them writes or leaves a lock that others could wait for.
 * Whatever is in doubt is neither.
 */
@NullMarked
package io.sluice.internal.sql;

import org.jspecify.annotations.NullMarked;
