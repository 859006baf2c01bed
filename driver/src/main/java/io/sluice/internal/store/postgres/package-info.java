/**
 * The {@link io.sluice.internal.store.Store} on PostgreSQL. The logic is in the SQL files beside
 * these classes; start with {@code functions/exchange.sql}. Only this package needs pgjdbc.
 */
@NullMarked
package io.sluice.internal.store.postgres;

import org.jspecify.annotations.NullMarked;
