package io.sluice.internal.runtime;

import io.sluice.SluiceListener;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SchedulerLock;
import io.sluice.internal.session.Session;
import io.sluice.internal.session.Sessions;
import io.sluice.internal.session.StatementEvent;
import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.support.IndexedSet;
import io.sluice.internal.support.Nanos;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One set of queues under one policy, with the connections that use it. */
public final class Engine {
  /** See {@link SluiceRuntime} for when an engine is in which state. */
  private enum State {
    RELEASED,
    STOPPED,
    RUNNING
  }

  /** The time between two sweeps while nothing runs. */
  private static final long IDLE_SWEEP = TimeUnit.MILLISECONDS.toNanos(500);

  /** Cached routes keep evicted instances reachable, so they are dropped this often. */
  private static final long ROUTE_MEMORY = TimeUnit.SECONDS.toNanos(10);

  /**
   * Ids start at a random number of 15 digits. So no other process has the same ones, an id from
   * before a restart cancels nothing, and JavaScript and spreadsheets still hold them exactly.
   */
  private static final long LEAST_ID = 100_000_000_000_000L;

  private final SluiceRuntime runtime;
  private final String name;
  private final Scheduler scheduler;
  private final SchedulerLock lock;
  private final Sessions sessions;
  private final PolicyUpdates policies = new PolicyUpdates(this);
  private final Map<Dialect, SqlCache> sqlCaches = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  private volatile Router router;
  private volatile @Nullable StoreBinding store;

  // These are written under the lock.
  private final IndexedSet<Member> members = new IndexedSet<>();
  private final DryRun dryRun = new DryRun();
  private long lastLeftAt;
  private long departures;
  private volatile State state = State.RELEASED;
  private volatile long sweepAt;

  /** Only the sweeper uses this. */
  private long routesDroppedAt;

  Engine(SluiceRuntime runtime, String name, Policy policy) {
    this.runtime = runtime;
    this.name = name;
    scheduler = new Scheduler(policy, runtime.ticker(), this::sweepSoon);
    lock = scheduler.lock();
    sessions =
        new Sessions(
            scheduler,
            ThreadLocalRandom.current().nextLong(LEAST_ID, 9 * LEAST_ID),
            this::publish,
            task -> runtime.threads().start("task", task),
            this::sweepSoon);
    router = new Router(policy, ConcurrentHashMap.newKeySet());
    routesDroppedAt = scheduler.clock().now();
  }

  /** Returns a name that is fit for a log, as it holds no password. */
  public String name() {
    return name;
  }

  public Policy policy() {
    return scheduler.policy();
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Sessions sessions() {
    return sessions;
  }

  public PolicyUpdates policies() {
    return policies;
  }

  public Operations operations() {
    return new Operations(this);
  }

  public List<DryRun.Finding> dryRunFindings() {
    return lock.get(dryRun::findings);
  }

  public boolean isRunning() {
    return state == State.RUNNING;
  }

  public boolean isReleased() {
    return state == State.RELEASED;
  }

  /**
   * Brings the policy up to date before a new connection, since a stopped engine follows no file or
   * store.
   */
  public void catchUp() {
    StoreBinding binding = store;
    if (binding != null) {
      binding.catchUp();
    }
    PolicyFileWatcher watcher = policies.watcher();
    if (watcher != null && !isRunning()) {
      watcher.check();
    }
  }

  /** Opens a session, which ends when its member is closed or its owner is garbage. */
  public Member join(Object owner, boolean autoCommit) {
    Member member = new Member(owner, sessions.open(autoCommit));
    lock.lock();
    try {
      members.add(member.entry);
      if (state != State.RUNNING) {
        sweepAt = scheduler.clock().read();
        moveTo(State.RUNNING);
      }
    } finally {
      lock.unlock();
    }
    return member;
  }

  SluiceRuntime runtime() {
    return runtime;
  }

  /** Returns null if the engine has no store. */
  @Nullable StoreBinding store() {
    return store;
  }

  void bind(StoreBinding binding) {
    store = binding;
  }

  /** Returns the router of the policy that is in force. */
  Router router() {
    Router known = router;
    Policy policy = scheduler.policy();
    if (known.policy() != policy) {
      known = known.replaceWith(policy);
      router = known;
    }
    return known;
  }

  SqlCache sqlCache(Dialect dialect) {
    return sqlCaches.computeIfAbsent(dialect, SqlCache::new);
  }

  /** Makes a new policy the one that statements are routed and admitted by. */
  void apply(Policy policy) {
    // The event must precede those of the waiters that the change starts. But a listener may look
    // at the queues when it hears, so its thread waits for the message until the change is made.
    CompletableFuture<String> message = new CompletableFuture<>();
    try {
      announce(SluiceListener.Kind.POLICY_CHANGED, message::join);
      if (!policy.enforce()) {
        // The findings were about another policy.
        lock.run(dryRun::clear);
      }
      scheduler.apply(policy);
    } finally {
      message.complete("");
    }
    lock.run(this::sweepSoon);
    runtime.changed(this);
  }

  /** Tells the listeners of something that concerns no one statement. */
  void announce(SluiceListener.Kind kind, Supplier<String> message) {
    runtime.listeners().offer(kind, name, message, null);
    runtime.listeners().deliver();
  }

  private void publish(StatementEvent event) {
    dryRun.add(event);
    if (runtime.listeners().offer(event.kind(), name, event.message(), event)) {
      lock.afterUnlock(runtime.listeners()::deliver);
    }
  }

  long sweepAt() {
    return sweepAt;
  }

  private void sweepSoon() {
    sweepAt = scheduler.clock().now();
    lock.afterUnlock(runtime.sweeper()::wake);
  }

  void sweep() {
    // This comes first, so that a sweep which throws is not tried again at once.
    lock.run(() -> sweepAt = scheduler.clock().read() + IDLE_SWEEP);
    for (Reference<?> lost = collected.poll(); lost != null; lost = collected.poll()) {
      ((Member) lost).close();
    }
    PolicyFileWatcher watcher = policies.watcher();
    if (watcher != null) {
      watcher.keepWatching();
    }
    long untilNext = sessions.sweep();
    long now = runtime.ticker().nanos();
    lock.run(() -> sweepAt = Nanos.earlier(sweepAt, now + untilNext));
    if (now - routesDroppedAt >= ROUTE_MEMORY) {
      routesDroppedAt = now;
      router().clear();
    }
  }

  boolean hasConnections() {
    return !lock.get(members::isEmpty);
  }

  /** Returns for how long it has had no connection, which is 0 if it has one. */
  long unusedFor(long now) {
    return lock.get(() -> members.isEmpty() ? now - lastLeftAt : 0);
  }

  /** Stops the engine, unless it has a connection. */
  public void stopIfUnused() {
    lock.run(
        () -> {
          if (members.isEmpty() && state == State.RUNNING) {
            moveTo(State.STOPPED);
          }
        });
  }

  /** Releases the engine, unless it has a connection or state to keep. */
  void releaseIfUnused() {
    long departuresBefore = lock.get(() -> departures);
    if (hasStateToKeep()) {
      return;
    }
    lock.run(
        () -> {
          // A connection that has come and gone since that check may have left state behind.
          if (members.isEmpty() && departures == departuresBefore) {
            moveTo(State.RELEASED);
          }
        });
  }

  /** Returns whether it has an admin's changes, or statements that still count against a rate. */
  boolean hasStateToKeep() {
    // No sweep keeps the cached time of a stopped engine fresh.
    lock.run(scheduler.clock()::read);
    return (store == null && !policy().overrides().isEmpty())
        || scheduler.instances().stream().anyMatch(instance -> lock.get(instance::isInUse));
  }

  private void moveTo(State next) {
    state = next;
    if (next == State.RELEASED) {
      runtime.engines().remove(this);
    } else {
      runtime.engines().add(this);
    }
    StoreBinding binding = store;
    if (binding != null) {
      binding.setWanted(next == State.RUNNING);
    }
    PolicyFileWatcher watcher = policies.watcher();
    if (watcher != null) {
      lock.afterUnlock(watcher::wake);
    }
    lock.afterUnlock(() -> runtime.changed(this));
  }

  /**
   * An open connection's registration with the engine. It refers to the connection only as a
   * phantom, so the sweeper can close it if the application forgets to.
   */
  public final class Member extends PhantomReference<Object> {
    private final Session session;
    private final IndexedSet.Entry<Member> entry = new IndexedSet.Entry<>(this);

    private Member(Object owner, Session session) {
      super(owner, collected);
      this.session = session;
    }

    public Session session() {
      return session;
    }

    public void close() {
      lock.lock();
      try {
        session.close();
        members.remove(entry);
        lastLeftAt = scheduler.clock().now();
        departures++;
        if (members.isEmpty() && runtime.isClosed()) {
          lock.afterUnlock(runtime::close);
        }
      } finally {
        lock.unlock();
      }
    }
  }
}
