package io.sluice.internal.runtime;

import io.sluice.internal.config.Setting;
import io.sluice.internal.config.Settings;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.PolicySource;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.store.StoreException;
import io.sluice.internal.store.StoredPolicy;
import io.sluice.internal.support.Log;
import io.sluice.internal.support.Spelling;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the engine for a connection's settings: one for each {@code sluice.name}, else for each
 * policy, else for each database. It refers to engines weakly, so an engine is found for exactly as
 * long as anything can still use it, and one set of queues never has two.
 */
final class EngineRegistry {
  private static final int MAX_SHARED_NAME_LENGTH = 200;

  /** The settings for a store. Connections that differ in any of them get separate engines. */
  private record StoreLogin(
      String url, @Nullable String user, @Nullable String password, String name, boolean rejects) {
    List<@Nullable Object> key() {
      return Arrays.asList(url, user, password, name, rejects);
    }
  }

  private interface Loader {
    Engine load() throws StoreException, InvalidPolicyException;
  }

  private final class Registration extends WeakReference<Engine> {
    private final Object key;
    private final CompletableFuture<Registration> attempt;
    private final String name;

    Registration(Engine engine, Object key, CompletableFuture<Registration> attempt) {
      super(engine, collected);
      this.key = key;
      this.attempt = attempt;
      name = engine.name();
    }
  }

  private final SluiceRuntime runtime;
  private final Map<Object, CompletableFuture<Registration>> attempts = new ConcurrentHashMap<>();
  private final ReferenceQueue<Engine> collected = new ReferenceQueue<>();
  private final Set<String> names = ConcurrentHashMap.newKeySet();
  private final AtomicInteger lastSuffix = new AtomicInteger(1);

  EngineRegistry(SluiceRuntime runtime) {
    this.runtime = runtime;
  }

  Engine get(Settings settings) throws Refusal {
    String name = settings.get(Setting.NAME);
    String config = settings.get(Setting.CONFIG);
    String store = settings.get(Setting.STORE);
    PolicySource source = config == null ? null : PolicySource.of(config);
    try {
      Engine engine;
      if (store != null) {
        StoreLogin login =
            new StoreLogin(
                store,
                settings.get(Setting.STORE_USER),
                settings.get(Setting.STORE_PASSWORD),
                sharedName(name),
                rejects(settings));
        engine = get(login.key(), () -> loadShared(login, source));
      } else if (name != null) {
        engine = get("name " + name, () -> load(source, () -> name));
      } else if (source != null) {
        engine = get("policy " + source.key(), () -> load(source, () -> unique(nameOf(source))));
      } else {
        engine =
            get(
                "database " + settings.databaseKey(),
                () -> load(null, () -> unique(settings.database())));
      }
      if (source != null) {
        engine.policies().offer(source);
      }
      return engine;
    } catch (StoreException | InvalidPolicyException e) {
      throw invalid(e);
    }
  }

  /** A pool opens many connections at once. They share one attempt to load, and its failure. */
  private Engine get(Object key, Loader loader) throws Refusal {
    while (true) {
      CompletableFuture<Registration> attempt = attempts.get(key);
      if (attempt == null) {
        CompletableFuture<Registration> own = new CompletableFuture<>();
        if (attempts.putIfAbsent(key, own) == null) {
          return load(key, loader, own);
        }
        continue;
      }
      try {
        Engine engine = attempt.join().get();
        if (engine != null) {
          return engine;
        }
        forget(attempt.join());
      } catch (CompletionException e) {
        throw invalid(Objects.requireNonNullElse(e.getCause(), e));
      }
    }
  }

  private Engine load(Object key, Loader loader, CompletableFuture<Registration> attempt)
      throws Refusal {
    forgetCollected();
    try {
      Engine engine = loader.load();
      attempt.complete(new Registration(engine, key, attempt));
      return engine;
    } catch (StoreException | InvalidPolicyException | RuntimeException | Error e) {
      attempts.remove(key);
      attempt.completeExceptionally(e);
      if (e instanceof Error error) {
        throw error;
      }
      throw invalid(e);
    }
  }

  void forgetCollected() {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      forget((Registration) gone);
    }
  }

  private void forget(Registration registration) {
    if (attempts.remove(registration.key, registration.attempt)) {
      names.remove(registration.name);
    }
  }

  private Engine load(@Nullable PolicySource source, Supplier<String> name)
      throws InvalidPolicyException {
    if (source == null) {
      Engine engine = new Engine(runtime, name.get(), Policy.defaultPolicy());
      Log.info(
          "No sluice.config is set, so "
              + engine.name()
              + " gets one fair queue with a dynamic limit.");
      return engine;
    }
    String text = source.read();
    Policy policy = PolicyReader.read(source.name(), text, false);
    Engine engine = new Engine(runtime, name.get(), policy);
    engine.policies().loadedFrom(source, text);
    return engine;
  }

  private Engine loadShared(StoreLogin login, @Nullable PolicySource source)
      throws StoreException, InvalidPolicyException {
    String text = source == null ? null : PolicyStore.readChecked(source);
    try (PolicyStore store = PolicyStore.open(login.url, login.user, login.password, login.name)) {
      StoredPolicy stored = text == null ? store.read() : store.fill(text);
      if (stored.text().isEmpty()) {
        Log.info(
            "Neither sluice.config nor the store has a policy for "
                + Spelling.quote(login.name)
                + ", so it gets one fair queue with a dynamic limit.");
      }
      Engine engine = StoreBinding.newEngine(runtime, login.name, store, stored, login.rejects);
      if (source != null && text != null) {
        engine.policies().loadedFrom(source, text);
      }
      return engine;
    }
  }

  /** Inline policies all have one name, so a hash of the text tells them apart. */
  private static String nameOf(PolicySource source) {
    return source.key().endsWith(source.name())
        ? source.name()
        : source.name() + " " + Integer.toHexString(source.key().hashCode());
  }

  /** Two engines can't have one name, since their beans and meters go by it. */
  private String unique(String name) {
    return names.add(name) ? name : name + " (" + lastSuffix.incrementAndGet() + ")";
  }

  private static String sharedName(@Nullable String name) throws Refusal {
    if (name == null || name.length() > MAX_SHARED_NAME_LENGTH) {
      throw new Refusal(
          Refusal.Reason.INVALID_CONFIG,
          "sluice.store needs a sluice.name of at most "
              + MAX_SHARED_NAME_LENGTH
              + " characters. Processes that give the same one share their queues.");
    }
    return name;
  }

  private static boolean rejects(Settings settings) throws Refusal {
    String value = Objects.requireNonNullElse(settings.get(Setting.ON_STORE_FAILURE), "share");
    if (!value.equalsIgnoreCase("share") && !value.equalsIgnoreCase("reject")) {
      throw new Refusal(
          Refusal.Reason.INVALID_CONFIG,
          "sluice.onStoreFailure is " + Spelling.quote(value) + ". Give share or reject.");
    }
    return value.equalsIgnoreCase("reject");
  }

  private static Refusal invalid(Throwable cause) {
    return new Refusal(
        Refusal.Reason.INVALID_CONFIG,
        cause instanceof RuntimeException ? cause.toString() : String.valueOf(cause.getMessage()));
  }
}
