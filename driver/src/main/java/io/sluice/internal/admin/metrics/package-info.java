/**
 * Publishes the figures of each engine and queue as JMX beans and Micrometer meters. {@code Metric}
 * lists the figures once, for both. An engine's bean also runs {@code SLUICE} statements.
 */
@NullMarked
package io.sluice.internal.admin.metrics;

import org.jspecify.annotations.NullMarked;
