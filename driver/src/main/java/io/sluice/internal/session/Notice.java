package io.sluice.internal.session;

import io.sluice.SluiceListener;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.sql.SqlFacts;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Something other than a plain start has happened to a statement. It is made under the lock, so it
 * only refers to what is there already.
 *
 * @param queue the instance concerned; empty if none is
 * @param template that instance's
 */
public record Notice(
    SluiceListener.Kind kind,
    long id,
    Request request,
    SqlFacts sql,
    String queue,
    String template,
    long waitedNanos,
    String message) {
  static Notice of(
      SluiceListener.Kind kind, Call call, @Nullable QueueInstance queue, String message) {
    return new Notice(
        kind,
        call.id,
        Objects.requireNonNull(call.chain).route().request(),
        call.sql,
        queue == null ? "" : queue.name(),
        queue == null ? "" : queue.spec().name(),
        call.trouble == null ? 0 : call.trouble.waited,
        message);
  }
}
