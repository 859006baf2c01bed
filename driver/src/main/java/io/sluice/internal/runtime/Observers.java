package io.sluice.internal.runtime;

import io.sluice.internal.support.Log;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Those who keep something in step with the engines, such as beans or meters. An observer is called
 * when an engine has started, stopped or taken a policy, never under the scheduler's lock. Calls
 * may overtake each other, so it must go by the engine's state and not by their order.
 */
public final class Observers {
  private static final List<Consumer<Engine>> OBSERVERS = new CopyOnWriteArrayList<>();
  private static final Set<Engine> KNOWN = ConcurrentHashMap.newKeySet();

  private Observers() {}

  /** Also calls it, at once, for each engine that has ever had a connection. */
  public static void add(Consumer<Engine> observer) {
    OBSERVERS.add(observer);
    for (Engine engine : KNOWN) {
      observer.accept(engine);
    }
  }

  public static void remove(Consumer<Engine> observer) {
    OBSERVERS.remove(observer);
  }

  static void changed(Engine engine) {
    KNOWN.add(engine);
    for (Consumer<Engine> observer : OBSERVERS) {
      try {
        observer.accept(engine);
      } catch (RuntimeException | LinkageError e) {
        Log.error("The metrics of " + engine.name() + " could not be brought up to date.", e);
      }
    }
  }
}
