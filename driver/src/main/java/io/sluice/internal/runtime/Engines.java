package io.sluice.internal.runtime;

import io.sluice.internal.config.Setting;
import io.sluice.internal.config.Settings;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.PolicySource;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.support.Log;
import io.sluice.internal.support.Spelling;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The engines of this JVM: one for each name, else for each policy, else for each database. */
public final class Engines {
  private static final Sweeper SWEEPER = new Sweeper();
  private static final Map<String, Entry> ENGINES = new ConcurrentHashMap<>();
  private static final Set<Engine> SHARED = ConcurrentHashMap.newKeySet();

  private record Entry(Engine engine, @Nullable PolicySource source) {}

  private Engines() {}

  public static Engine get(Settings settings) throws Refusal {
    String name = settings.get(Setting.NAME);
    String config = settings.get(Setting.CONFIG);
    PolicySource source = config == null ? null : PolicySource.of(config);
    String store = settings.get(Setting.STORE);
    if (store != null) {
      Engine engine = SharedEngines.get(store, settings, source, SWEEPER);
      SHARED.add(engine);
      engine.catchUp();
      return engine;
    }
    String key;
    if (name != null) {
      key = "name " + name;
    } else if (source != null) {
      key = "policy " + source.key();
      name = source.name();
    } else {
      name = settings.database();
      key = "database " + name;
    }
    Entry entry = ENGINES.get(key);
    if (entry == null) {
      // Made outside the map's lock, as it reads a file. An engine that loses has started nothing.
      Entry made = new Entry(load(distinct(name, key), source), source);
      entry = ENGINES.putIfAbsent(key, made);
      if (entry == null) {
        if (source == null) {
          Log.info(
              "No sluice.config is set, so " + name + " gets one fair queue with a dynamic limit.");
        }
        return made.engine;
      }
    }
    if (source != null && (entry.source == null || !entry.source.key().equals(source.key()))) {
      throw new Refusal(
          Reason.INVALID_CONFIG,
          "the queues named "
              + Spelling.quote(name)
              + " already run under "
              + (entry.source == null ? "the default policy" : entry.source.name())
              + ", and can't also run under "
              + source.name()
              + ". Give the same sluice.config, or another sluice.name.");
    }
    entry.engine.catchUp();
    return entry.engine;
  }

  /** Ends the background work of engines that have no connection, without the minute's wait. */
  public static void stopUnused() {
    for (Entry entry : ENGINES.values()) {
      entry.engine.stopIfUnused();
    }
    for (Engine engine : SHARED) {
      engine.stopIfUnused();
    }
  }

  /** Inline policies all have one name, and their beans and meters can't. */
  private static String distinct(String name, String key) {
    return key.endsWith(name) ? name : name + " " + Integer.toHexString(key.hashCode());
  }

  private static Engine load(String name, @Nullable PolicySource source) throws Refusal {
    if (source == null) {
      return new Engine(name, Policy.defaultPolicy(), SWEEPER);
    }
    try {
      String text = source.read();
      Engine engine = new Engine(name, PolicyReader.read(source.name(), text, false), SWEEPER);
      if (source.path().isPresent()) {
        engine.file = new PolicyFile(engine, source, source.path().get(), text);
      }
      return engine;
    } catch (InvalidPolicyException e) {
      throw new Refusal(Reason.INVALID_CONFIG, String.valueOf(e.getMessage()));
    }
  }
}
