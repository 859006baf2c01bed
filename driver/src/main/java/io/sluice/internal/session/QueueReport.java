package io.sluice.internal.session;

import io.sluice.internal.policy.match.Request;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.support.IndexedSet;
import io.sluice.internal.support.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A queue's counts and holders, for a message. They are copied under the scheduler's lock, and can
 * be put into words without it.
 *
 * @param state why it starts nothing, apart from being full; empty if there is no such reason
 */
record QueueReport(
    String name,
    int running,
    int limit,
    int waiting,
    String state,
    List<Request> holders,
    int heldElsewhere)
    implements Supplier<String> {

  /** A storm of refusals must stay cheap, however many sessions there are. */
  private static final int MAX_SESSIONS_SEEN = 1000;

  private static final int MAX_HOLDERS_NAMED = 3;

  static QueueReport of(QueueInstance queue, Sessions sessions) {
    List<Request> holders = new ArrayList<>();
    IndexedSet<IdleTracker> watched = sessions.monitor().watched();
    for (int i = 0; i < Math.min(watched.size(), MAX_SESSIONS_SEEN); i++) {
      Admission admission = watched.get(i).session().admission();
      if (admission.holds(queue)) {
        holders.add(admission.requireChain().route().request());
      }
    }
    String rate = queue.isOverRateAnywhere() ? ", at its rate limit" : "";
    return new QueueReport(
        queue.name(),
        queue.runningAnywhere(),
        queue.limit(),
        queue.waitingAnywhere(),
        queue.spec().paused() ? ", paused" : rate,
        holders,
        queue.source().heldElsewhere());
  }

  @Override
  public String get() {
    return String.format(
        Locale.ROOT,
        "queue \"%s\" (%d of %d running, %d waiting%s).%s",
        Spelling.visible(name),
        running,
        limit,
        waiting,
        state,
        describeHolders());
  }

  private String describeHolders() {
    Map<String, Integer> slots = new LinkedHashMap<>();
    for (Request holder : holders) {
      String source = holder.source().isEmpty() ? "" : " from \"" + holder.source() + "\"";
      slots.merge(Spelling.visible("user \"" + holder.user() + "\"" + source), 1, Integer::sum);
    }
    if (heldElsewhere > 0) {
      slots.put("other processes", heldElsewhere);
    }
    if (slots.isEmpty()) {
      return "";
    }
    return slots.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(MAX_HOLDERS_NAMED)
        .map(holder -> holder.getValue() + " by " + holder.getKey())
        .collect(
            Collectors.joining(
                ", ", " Slots held: ", slots.size() > MAX_HOLDERS_NAMED ? ", and more." : "."));
  }
}
