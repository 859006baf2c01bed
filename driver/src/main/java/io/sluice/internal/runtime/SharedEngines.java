package io.sluice.internal.runtime;

import io.sluice.internal.config.Setting;
import io.sluice.internal.config.Settings;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.PolicySource;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.store.StoreException;
import io.sluice.internal.store.StoredPolicy;
import io.sluice.internal.support.Log;
import io.sluice.internal.support.Spelling;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The engines of this JVM that have a store. Without {@code sluice.store}, it is never loaded. */
final class SharedEngines {
  private static final int MAX_NAME_LENGTH = 200;
  private static final Map<Key, CompletableFuture<SharedSet>> SETS = new ConcurrentHashMap<>();
  private static final Set<Map.Entry<Key, String>> FILES_SEEN = ConcurrentHashMap.newKeySet();

  /** Connections that differ in any of these count as processes of their own. */
  private record Key(
      String url, @Nullable String user, @Nullable String password, String name, boolean rejects) {}

  private SharedEngines() {}

  static Engine get(String url, Settings settings, @Nullable PolicySource source, Sweeper sweeper)
      throws Refusal {
    Key key =
        new Key(
            url,
            settings.get(Setting.STORE_USER),
            settings.get(Setting.STORE_PASSWORD),
            name(settings),
            rejects(settings));
    // A pool opens many connections at once. They share one attempt, and its failure.
    CompletableFuture<SharedSet> attempt = new CompletableFuture<>();
    CompletableFuture<SharedSet> earlier = SETS.putIfAbsent(key, attempt);
    if (earlier == null) {
      try {
        attempt.complete(open(key, source, sweeper));
      } catch (Refusal | RuntimeException | Error e) {
        SETS.remove(key);
        attempt.completeExceptionally(e);
        throw e;
      }
    }
    try {
      SharedSet set = (earlier == null ? attempt : earlier).join();
      if (source != null && FILES_SEEN.add(Map.entry(key, source.key()))) {
        offer(set, key, source);
      }
      return set.engine;
    } catch (CompletionException e) {
      throw e.getCause() instanceof Refusal refusal ? refusal : PolicyStore.invalid(e);
    }
  }

  private static SharedSet open(Key key, @Nullable PolicySource source, Sweeper sweeper)
      throws Refusal {
    try {
      String text = source == null ? null : checked(source);
      try (PolicyStore policies = PolicyStore.open(key.url, key.user, key.password, key.name)) {
        StoredPolicy stored = text == null ? policies.read() : policies.fill(text);
        if (stored.text().isEmpty()) {
          Log.info(
              "Neither sluice.config nor the store has a policy for "
                  + Spelling.quote(key.name)
                  + ", so it gets one fair queue with a dynamic limit.");
        }
        Engine engine = new Engine(key.name, policies.parse(stored), sweeper);
        if (source != null && text != null && source.path().isPresent()) {
          engine.file = new PolicyFile(engine, source, source.path().get(), text);
        }
        return new SharedSet(engine, policies, stored, key.rejects);
      }
    } catch (StoreException | InvalidPolicyException e) {
      throw PolicyStore.invalid(e);
    }
  }

  /** The first connection to name a file may not be the first connection. */
  private static void offer(SharedSet set, Key key, PolicySource source) throws Refusal {
    try {
      set.offer(source.name(), checked(source));
    } catch (StoreException | InvalidPolicyException e) {
      FILES_SEEN.remove(Map.entry(key, source.key()));
      throw PolicyStore.invalid(e);
    }
  }

  private static String checked(PolicySource source) throws InvalidPolicyException {
    String text = source.read();
    PolicyReader.read(source.name(), text, true);
    return text;
  }

  private static String name(Settings settings) throws Refusal {
    String name = settings.get(Setting.NAME);
    if (name == null || name.length() > MAX_NAME_LENGTH) {
      throw new Refusal(
          Reason.INVALID_CONFIG,
          "sluice.store needs a sluice.name of at most "
              + MAX_NAME_LENGTH
              + " characters. Processes that give the same one share their queues.");
    }
    return name;
  }

  private static boolean rejects(Settings settings) throws Refusal {
    String value = settings.get(Setting.ON_STORE_FAILURE);
    if (value == null || value.equalsIgnoreCase("share")) {
      return false;
    }
    if (value.equalsIgnoreCase("reject")) {
      return true;
    }
    throw new Refusal(
        Reason.INVALID_CONFIG,
        "sluice.onStoreFailure is " + Spelling.quote(value) + ". Give share or reject.");
  }
}
