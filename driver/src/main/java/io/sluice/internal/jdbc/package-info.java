/**
 * The wrappers around the real driver's objects. Plain forwarding is generated at build time, so
 * these classes hold only the methods that do something. Whatever executes goes through {@code
 * JdbcExecution}.
 */
@NullMarked
package io.sluice.internal.jdbc;

import org.jspecify.annotations.NullMarked;
