package io.sluice.internal.runtime;

import io.sluice.internal.config.Settings;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.support.Log;
import io.sluice.internal.support.Threads;
import io.sluice.internal.support.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Owns the life cycle of one copy of Sluice: its clock, threads, engines, observers and listeners.
 *
 * <p>An engine runs from its first connection until a minute after its last. It then stops, which
 * ends its background work and removes its beans, but keeps its totals. When too many engines are
 * unused, the oldest are released. From then on only their users, such as a data source, keep them
 * from the garbage collector.
 */
public final class SluiceRuntime implements AutoCloseable {
  private static final SluiceRuntime INSTANCE = new SluiceRuntime(Ticker.SYSTEM);
  private static final long STOP_AFTER = TimeUnit.MINUTES.toNanos(1);
  private static final long RELEASE_AFTER = TimeUnit.SECONDS.toNanos(1);
  private static final int MAX_UNUSED_ENGINES = 100;
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);

  private final Ticker ticker;
  private final Threads threads = new Threads();
  private final Listeners listeners = new Listeners(threads);
  private final EngineRegistry registry = new EngineRegistry(this);
  private final Set<Engine> engines = ConcurrentHashMap.newKeySet();
  private final Sweeper sweeper = new Sweeper(this);
  private final List<Consumer<Engine>> observers = new CopyOnWriteArrayList<>();
  private final AtomicBoolean retiring = new AtomicBoolean();
  private volatile boolean closed;

  SluiceRuntime(Ticker ticker) {
    this.ticker = ticker;
  }

  /** Returns the runtime that the driver and the data sources of this class loader share. */
  public static SluiceRuntime get() {
    return INSTANCE;
  }

  /** Finds or creates the engine that a connection's settings select. */
  public Engine engine(Settings settings) throws Refusal {
    Engine engine = registry.get(settings);
    engine.catchUp();
    return engine;
  }

  public Listeners listeners() {
    return listeners;
  }

  public Threads threads() {
    return threads;
  }

  /**
   * Adds something that is kept in step with the engines, such as beans or meters. The observer is
   * told of each present engine, and whenever one starts, stops, is released or gets a new policy.
   * Those calls may overtake each other, so it must go by the engine's state.
   */
  public void addObserver(Consumer<Engine> observer) {
    observers.add(observer);
    engines.forEach(observer);
  }

  public void removeObserver(Consumer<Engine> observer) {
    observers.remove(observer);
  }

  /** Stops the engines that have no connection, without the minute's wait. */
  public void stopUnused() {
    engines.forEach(Engine::stopIfUnused);
  }

  /**
   * Ends all background work before the class loader goes away. An engine that still has
   * connections stops with the last of them.
   */
  @Override
  public void close() {
    closed = true;
    stopUnused();
    if (engines.stream().noneMatch(Engine::isRunning)) {
      listeners.endThreads();
      threads.awaitAll(CLOSE_TIMEOUT);
    }
  }

  boolean isClosed() {
    return closed;
  }

  Ticker ticker() {
    return ticker;
  }

  Sweeper sweeper() {
    return sweeper;
  }

  Set<Engine> engines() {
    return engines;
  }

  /**
   * Tells the sweeper and the observers that an engine's state or policy has changed. The caller
   * must not hold the engine's lock.
   */
  void changed(Engine engine) {
    sweeper.update();
    for (Consumer<Engine> observer : observers) {
      try {
        observer.accept(engine);
      } catch (RuntimeException | LinkageError e) {
        Log.error("The metrics of " + engine.name() + " could not be brought up to date.", e);
      }
    }
  }

  /** Stops and releases the engines whose time has come. The sweeper calls this every second. */
  void retireUnused() {
    registry.forgetCollected();
    long now = ticker.nanos();
    List<Map.Entry<Engine, Long>> unused = new ArrayList<>();
    engines.forEach(engine -> unused.add(Map.entry(engine, engine.unusedFor(now))));
    unused.removeIf(entry -> entry.getValue() < RELEASE_AFTER);
    unused.sort(Map.Entry.comparingByValue());
    List<Runnable> tasks = new ArrayList<>();
    for (int i = 0; i < unused.size(); i++) {
      Engine engine = unused.get(i).getKey();
      if (i >= MAX_UNUSED_ENGINES && !engine.hasStateToKeep()) {
        tasks.add(engine::releaseIfUnused);
      } else if (engine.isRunning() && unused.get(i).getValue() >= STOP_AFTER) {
        tasks.add(engine::stopIfUnused);
      }
    }
    // Observers may be slow, and the sweeper's thread serves every engine.
    if (!tasks.isEmpty() && !retiring.getAndSet(true)) {
      threads.start(
          "task",
          () -> {
            try {
              tasks.forEach(Runnable::run);
            } finally {
              retiring.set(false);
            }
          });
    }
  }
}
