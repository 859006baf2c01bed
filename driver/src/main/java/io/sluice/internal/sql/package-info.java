/**
 * Tells from its text alone what a statement is and does. Start with {@link
 * io.sluice.internal.sql.SqlFacts}.
 *
 * <p>A <em>text</em> is the string that a caller hands to JDBC, and holds any number of
 * <em>statements</em>. A text is <em>free</em> if each statement only controls or probes the
 * session. It is a <em>plain read</em> if no statement writes or leaves a lock that others could
 * wait for. A text that is in doubt is neither.
 *
 * <p>This package uses {@code lex} and {@code tables}, and they don't use it.
 */
@NullMarked
package io.sluice.internal.sql;

import org.jspecify.annotations.NullMarked;
