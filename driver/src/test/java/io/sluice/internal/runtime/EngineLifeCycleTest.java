package io.sluice.internal.runtime;

import static io.sluice.SpyDriver.properties;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.admin.command.Command;
import io.sluice.internal.config.Hints;
import io.sluice.internal.config.Settings;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Applicant;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Decision;
import io.sluice.internal.queue.ManualTicker;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.sql.lex.Dialect;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** When a runtime stops and releases engines, on a manual clock. It keeps 100 that are unused. */
class EngineLifeCycleTest {
  private static final int KEPT = 100;
  private static final String ONE_AN_HOUR =
      """
      {"queues": {"q": {"maxConcurrent": 1, "rate": {"limit": 1, "period": "1h"}}},
       "rules": [{"queues": ["q"]}]}""";

  private final ManualTicker ticker = new ManualTicker();
  private final SluiceRuntime runtime = new SluiceRuntime(ticker);
  private final List<Engine.Member> connections = new ArrayList<>();
  private int databases;

  @AfterEach
  void close() {
    connections.forEach(Engine.Member::close);
    runtime.close();
    assertThat(runtime.engines()).noneMatch(Engine::isRunning);
  }

  @Test
  void anEngineStopsAMinuteAfterItsLastConnection() throws Exception {
    Engine engine = use(named("shop"));
    ticker.advance(Duration.ofSeconds(58));
    runtime.retireUnused();
    assertThat(engine.isRunning()).isTrue();

    tickUntil(() -> !engine.isRunning());
    assertThat(engine.isReleased()).isFalse();
    assertThat(use(named("shop"))).isSameAs(engine).matches(Engine::isRunning);
  }

  @Test
  void theEnginesOfManyUrlsAreCollectedAndTheirNamesAreFreeAgain() throws Exception {
    var first = new WeakReference<>(use(database(0)));
    String name = first.get().name();
    crowdOut(1000);

    tickUntil(() -> runtime.engines().size() == KEPT && isCollected(first));
    assertThat(runtime.engine(database(0)).name()).isEqualTo(name);
  }

  @Test
  void anEngineWithAConnectionOrAnAdminsChangeStays() throws Exception {
    Engine connected = connect(named("connected"));
    Engine changed = use(named("changed"));
    pause(changed);
    Engine plain = use(named("plain"));
    crowdOut(KEPT);

    tickUntil(() -> plain.isReleased() && !changed.isRunning());
    assertThat(connected.isRunning()).isTrue();
    assertThat(changed.isReleased()).isFalse();
  }

  @Test
  void anEngineStaysWhileItsRateCountsAStatementAndNoLonger() throws Exception {
    connect(named("keeps the sweeper going"));
    Engine engine = use(named("rated"));
    runStatement(engine);
    Engine plain = use(named("plain"));
    crowdOut(KEPT);

    tickUntil(() -> plain.isReleased() && !engine.isRunning());
    assertThat(engine.isReleased()).isFalse();

    ticker.advance(Duration.ofHours(1));
    tickUntil(engine::isReleased);
  }

  /** A data source refers to its engine, and joins it without asking the runtime. */
  @Test
  void aReleasedEngineThatSomethingRefersToIsStillTheOnlyOneOfItsName() throws Exception {
    Engine engine = use(named("shop"));
    crowdOut(KEPT);
    tickUntil(engine::isReleased);
    System.gc();

    assertThat(runtime.engine(named("shop"))).isSameAs(engine);
    connections.add(engine.join(this, true));
    assertThat(engine.isRunning()).isTrue();
    assertThat(runtime.engines()).contains(engine);
  }

  @Test
  void aChangeThatComesWhileOtherEnginesAreBeingReleasedKeepsItsEngine() throws Exception {
    Engine last = use(named("last"));
    ticker.advance(Duration.ofSeconds(1));
    Engine changed = use(named("changed"));
    ticker.advance(Duration.ofSeconds(1));
    Engine first = use(named("first"));
    var releasing = new CompletableFuture<Void>();
    var goOn = new CompletableFuture<Void>();
    var releaser = new AtomicReference<Thread>();
    runtime.addObserver(
        engine -> {
          if (engine.isReleased() && releaser.compareAndSet(null, Thread.currentThread())) {
            releasing.complete(null);
            goOn.join();
          }
        });
    crowdOut(KEPT);
    tickUntil(releasing::isDone);

    pause(use(named("changed")));
    goOn.complete(null);
    releaser.get().join();

    assertThat(first.isReleased() && last.isReleased()).isTrue();
    assertThat(changed.isReleased()).isFalse();
  }

  private static Settings named(String name) throws Refusal {
    return new Settings(
        "jdbc:h2:mem:shop", properties("sluice.name", name, "sluice.config", ONE_AN_HOUR));
  }

  private static Settings database(int number) throws Refusal {
    return new Settings("jdbc:h2:mem:tenant" + number, null);
  }

  private Engine connect(Settings settings) throws Refusal {
    Engine engine = runtime.engine(settings);
    connections.add(engine.join(this, true));
    return engine;
  }

  /** Opens a connection and closes it. */
  private Engine use(Settings settings) throws Refusal {
    Engine engine = runtime.engine(settings);
    engine.join(this, true).close();
    return engine;
  }

  /** Leaves engines that are all younger than those before. */
  private void crowdOut(int engines) throws Refusal {
    ticker.advance(Duration.ofSeconds(1));
    for (int i = 0; i < engines; i++) {
      use(named("crowd " + ++databases));
    }
  }

  private static Caller caller(Engine engine) {
    return new Caller(engine, Dialect.GENERIC, "ann", new Hints(null, null, null, null, Map.of()));
  }

  private static void pause(Engine engine) throws Exception {
    Caller caller = caller(engine);
    Command.parse(caller.scan("SLUICE PAUSE QUEUE q"))
        .runAs(new Operator("ann", false, true), caller);
  }

  private static void runStatement(Engine engine) throws Refusal {
    Chain chain = caller(engine).origin().chain();
    Admission admission =
        new Admission(
            new Admission.Owner() {
              @Override
              public Chain.Source waitingStatement() {
                return () -> chain;
              }

              @Override
              public void decided(Decision decision) {}

              @Override
              public void granted() {}
            });
    Scheduler scheduler = engine.scheduler();
    scheduler
        .lock()
        .run(
            () -> {
              assertThat(scheduler.admit(admission, chain, 0, Applicant.ORDINARY))
                  .isInstanceOf(Decision.Run.class);
              scheduler.release(admission);
            });
  }

  private static boolean isCollected(WeakReference<Engine> engine) {
    System.gc();
    return engine.get() == null;
  }

  /** Moves the clock on by ten minutes at most, while the runtime's own threads do their work. */
  private void tickUntil(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
    for (int seconds = 0; !condition.call(); seconds++) {
      assertThat(deadline - System.nanoTime()).as("time left for the condition").isPositive();
      if (seconds < 600) {
        ticker.advance(Duration.ofSeconds(1));
      }
      runtime.retireUnused();
      Thread.onSpinWait();
    }
  }
}
