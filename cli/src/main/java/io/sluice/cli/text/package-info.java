/** Styled lines, numbers and tables for a terminal. */
@NullMarked
package io.sluice.cli.text;

import org.jspecify.annotations.NullMarked;
