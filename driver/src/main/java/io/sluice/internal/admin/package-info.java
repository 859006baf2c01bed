/**
 * Operating the queues while they run: the {@code SLUICE} statements, JMX beans and metrics.
 *
 * <p>A <b>command</b> is a parsed {@code SLUICE} statement. Each answers with a <b>table</b>, which
 * JDBC shows as a result set and JMX as open data. An <b>operator</b> is whoever runs one.
 */
@NullMarked
package io.sluice.internal.admin;

import org.jspecify.annotations.NullMarked;
