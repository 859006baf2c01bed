/** A connection's settings, read from its URL, its properties and the environment. */
@NullMarked
package io.sluice.internal.config;

import org.jspecify.annotations.NullMarked;
