package io.sluice.internal.session;

import io.sluice.SluiceListener;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.sql.SqlFacts;
import java.util.function.Supplier;

/**
 * Something other than a plain start has happened to a statement. An event is made under the
 * scheduler's lock, so it only refers to what exists already, and leaves the SQL unmasked.
 *
 * @param queue the instance concerned, or empty if there is none
 * @param template the template of that instance
 */
public record StatementEvent(
    SluiceListener.Kind kind,
    long id,
    Request request,
    SqlFacts sql,
    String queue,
    String template,
    long waitedNanos,
    Supplier<String> message) {}
