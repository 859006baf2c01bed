/**
 * The wrappers around the real driver's objects. Plain forwarding is generated at build time, so
 * these classes hold only the methods that do something. Whatever executes goes through {@code
 * JdbcExecution}.
 *
 * <p>A data source uses the same wrappers, around a {@code LazyConnection} in place of the real
 * one. Its <em>checkout</em> is the first SQL's wait for an admission, followed by the borrowing of
 * a connection from the pool.
 */
@NullMarked
package io.sluice.internal.jdbc;

import org.jspecify.annotations.NullMarked;
