/**
 * Parses and runs the {@code SLUICE} statements.
 *
 * <p>A <b>command</b> is a parsed {@code SLUICE} statement. Each returns a <b>table</b>, which JDBC
 * shows as a result set and JMX as open data. An <b>operator</b> is whoever runs a command.
 */
@NullMarked
package io.sluice.internal.admin.command;

import org.jspecify.annotations.NullMarked;
