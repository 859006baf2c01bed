/**
 * Splits SQL into tokens, by the quoting and comment rules of a {@link
 * io.sluice.internal.sql.lex.Dialect}. Start with {@link io.sluice.internal.sql.lex.Lexer}.
 */
@NullMarked
package io.sluice.internal.sql.lex;

import org.jspecify.annotations.NullMarked;
