package io.sluice.internal.runtime;

import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.QueueRef;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.policy.match.Rule;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.BoundedCache;
import io.sluice.internal.support.Log;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Caches one policy's routes, so that rules are matched once for each distinct request. */
final class Router {
  /**
   * The longest source, project, partition or tag. Longer ones would bloat every cache and view.
   */
  private static final int MAX_VALUE_LENGTH = 1024;

  /** An entry weighs 1 for each of its rules, and 1 for each 256 characters of its request. */
  private static final int MAX_WEIGHT = 16_384;

  private static final int CACHED_TEXTS = 32;

  private final Policy policy;
  private final boolean readsTags;
  private final Set<String> keylessQueues;
  private final BoundedCache<List<Object>, Choice> choices = new BoundedCache<>(MAX_WEIGHT);

  /**
   * @param keylessQueues the partitioned queues of which the log has said that a key was missing
   */
  Router(Policy policy, Set<String> keylessQueues) {
    this.policy = policy;
    this.keylessQueues = keylessQueues;
    readsTags = !policy.tagNames().isEmpty();
  }

  Policy policy() {
    return policy;
  }

  boolean readsTags() {
    return readsTags;
  }

  /** An idle connection remembers its last router, and would keep all its routes alive. */
  Router replaceWith(Policy newPolicy) {
    clear();
    return new Router(newPolicy, keylessQueues);
  }

  Choice choice(Request request) throws Refusal {
    List<Object> key =
        List.of(
            request.user(),
            request.userFolds(),
            request.source(),
            request.project(),
            request.priority(),
            request.partition(),
            request.tags());
    Choice choice = choices.get(key);
    if (choice == null) {
      int characters =
          length("source", request.source())
              + length("project", request.project())
              + length("partition", request.partition());
      for (String tag : request.tags().values()) {
        characters += length("tag", tag);
      }
      choice = new Choice(request);
      int weight = choice.rules.size() == 1 ? 1 : choice.rules.size() + CACHED_TEXTS;
      choices.put(key, choice, weight + characters / 256);
    }
    return choice;
  }

  void clear() {
    choices.clear();
  }

  private static int length(String what, String value) throws Refusal {
    if (value.length() > MAX_VALUE_LENGTH) {
      throw new Refusal(
          Reason.QUERY_REJECTED,
          "the statement's %s has %d characters. Shorten it to %d or fewer."
              .formatted(what, value.length(), MAX_VALUE_LENGTH));
    }
    return value.length();
  }

  private record Routed(SqlFacts sql, Chain chain) {}

  /** The rules that a request can match, depending on its SQL. A race here only repeats work. */
  final class Choice {
    private final Request request;
    private final List<Rule> rules;
    private final @Nullable Chain[] chains;
    private final @Nullable Routed @Nullable [] routed;

    private Choice(Request request) {
      this.request = request;
      rules = policy.candidates(request);
      chains = new Chain[rules.size()];
      routed = rules.size() == 1 ? null : new Routed[CACHED_TEXTS];
    }

    boolean isFrom(Router router) {
      return router == Router.this;
    }

    /** Returns the chain where there is no SQL to go by. */
    Chain chain() {
      return chain(chains.length - 1);
    }

    Chain chain(SqlFacts sql) {
      if (routed == null) {
        return chain(0);
      }
      if (sql.sql().length() > SqlCache.MAX_LENGTH) {
        return match(sql);
      }
      int cell = SqlCache.cell(sql.sql(), CACHED_TEXTS);
      Routed known = routed[cell];
      if (known == null || known.sql != sql) {
        known = new Routed(sql, match(sql));
        routed[cell] = known;
      }
      return known.chain;
    }

    private Chain match(SqlFacts sql) {
      int index = 0;
      while (index < chains.length - 1 && !rules.get(index).matches(sql)) {
        index++;
      }
      return chain(index);
    }

    private Chain chain(int index) {
      Chain chain = chains[index];
      if (chain == null) {
        chain = new Chain(policy, policy.route(rules.get(index), request));
        chains[index] = chain;
        noteMissingKeys(chain);
      }
      return chain;
    }

    private void noteMissingKeys(Chain chain) {
      for (QueueRef queue : chain.route().chain()) {
        if (queue.spec().partitioned()
            && queue.partition().isEmpty()
            && keylessQueues.add(queue.spec().id())) {
          Log.warn(
              "Statements with no partition key share one instance of queue \""
                  + queue.spec().name()
                  + "\". Give a key with a scope, a comment, sluice.partition or a rule's assign.");
        }
      }
    }
  }
}
