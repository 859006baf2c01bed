/**
 * Finds the tables that a text names, for rules with a {@code table} condition. Start with {@link
 * io.sluice.internal.sql.tables.TableNames}.
 */
@NullMarked
package io.sluice.internal.sql.tables;

import org.jspecify.annotations.NullMarked;
