/**
 * Operates the queues while they run. {@code command} holds the {@code SLUICE} statements, and
 * {@code metrics} publishes JMX beans and Micrometer meters. The command line comes in through the
 * two facades here.
 */
@NullMarked
package io.sluice.internal.admin;

import org.jspecify.annotations.NullMarked;
