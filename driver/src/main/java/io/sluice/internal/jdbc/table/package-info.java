/**
 * Presents the table that a {@code SLUICE} statement returns as a JDBC result set. No object of the
 * real driver stands behind these classes, and they know nothing of the wrappers.
 */
@NullMarked
package io.sluice.internal.jdbc.table;

import org.jspecify.annotations.NullMarked;
