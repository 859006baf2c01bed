package io.sluice.internal.runtime;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.sluice.SluiceListener;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SchedulerLock;
import io.sluice.internal.session.Session;
import io.sluice.internal.session.Sessions;
import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.support.Ticker;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One set of queues under one policy, with the connections that use it. It has the {@link Sweeper}
 * work for it from its first connection until a minute after its last; its state stays for good.
 */
public final class Engine {
  /** How long it rests between sweeps while nothing runs. */
  private static final long REST = TimeUnit.MILLISECONDS.toNanos(500);

  private static final long LINGER = TimeUnit.MINUTES.toNanos(1);

  /** Remembered routes keep forgotten instances reachable, so they are dropped this often. */
  private static final long ROUTE_MEMORY = TimeUnit.SECONDS.toNanos(10);

  /**
   * Ids start at a random number of 15 digits. So no other process has the same ones, an id from
   * before a restart cancels nothing, and JavaScript and spreadsheets still hold them exactly.
   */
  private static final long LEAST_ID = 100_000_000_000_000L;

  private final String name;
  private final Sweeper sweeper;
  private final Scheduler scheduler;
  private final Sessions sessions;
  private final SchedulerLock lock;
  private final Set<String> keylessQueues = ConcurrentHashMap.newKeySet();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  @GuardedBy("lock")
  private final Map<Dialect, SqlCache> sqlCaches = new EnumMap<>(Dialect.class);

  /**
   * Each knows its index: a data source joins for each borrowing, and hashing would double that.
   */
  @GuardedBy("lock")
  private final List<Member> members = new ArrayList<>();

  @GuardedBy("lock")
  private long lastLeft;

  @GuardedBy("lock")
  private long routesSince;

  private final Operations operations = new Operations(this);

  final Notices notices;

  /** Null unless the policy is a file that this engine follows. */
  volatile @Nullable PolicyFile file;

  private volatile Router router;
  private volatile @Nullable SharedSet shared;

  /** Whether the sweeper works for it. Written under the lock. */
  private volatile boolean running;

  /** When the next sweep is due. Written under the lock. */
  private volatile long due;

  public Engine(String name, Policy policy, Sweeper sweeper) {
    this.name = name;
    this.sweeper = sweeper;
    Runnable wake = new WakeSweeper();
    scheduler = new Scheduler(policy, Ticker.SYSTEM, wake);
    sessions = new Sessions(scheduler, sweeper, wake);
    sessions.numberFrom(ThreadLocalRandom.current().nextLong(LEAST_ID, 9 * LEAST_ID));
    notices = new Notices(name);
    sessions.noticesTo(notices);
    lock = scheduler.lock();
    router = new Router(policy, keylessQueues);
    routesSince = scheduler.now();
  }

  /** Fit for a log: it holds no password. */
  public String name() {
    return name;
  }

  public Policy policy() {
    return router.policy;
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Sessions sessions() {
    return sessions;
  }

  public Operations operations() {
    return operations;
  }

  /** From its first connection until a minute after its last. */
  public boolean isRunning() {
    return running;
  }

  /** Null without a store. */
  @Nullable SharedSet shared() {
    return shared;
  }

  void share(SharedSet set) {
    shared = set;
  }

  Router router() {
    return router;
  }

  SqlCache sqlCache(Dialect dialect) {
    lock.lock();
    try {
      SqlCache cache = sqlCaches.get(dialect);
      if (cache == null) {
        cache = new SqlCache(dialect);
        sqlCaches.put(dialect, cache);
      }
      return cache;
    } finally {
      lock.unlock();
    }
  }

  /** Makes a new policy the one that statements are routed and admitted by. */
  public void apply(Policy policy) {
    lock.lock();
    try {
      Listeners.tell(SluiceListener.Kind.POLICY_CHANGED, name, "", null);
      if (!policy.enforce()) {
        // They were about another policy.
        notices.forgetFindings();
      }
      sessions.apply(policy);
      // An idle connection remembers its last router, and would keep all those routes alive.
      router.clear();
      router = new Router(policy, keylessQueues);
      wakeSweeper();
    } finally {
      lock.unlock();
    }
    Observers.changed(this);
  }

  /** A stopped engine follows no file or store, and the next statement must get no old policy. */
  public void catchUp() {
    SharedSet set = shared;
    if (set != null) {
      set.catchUp();
    }
    PolicyFile followed = file;
    if (followed != null && !running) {
      followed.check();
    }
  }

  /** Opens a session, which ends when its member is closed or its owner is garbage. */
  public Member join(Object owner, boolean autoCommit) {
    Member member = new Member(owner, sessions.open(autoCommit));
    boolean started = false;
    lock.lock();
    try {
      member.index = members.size();
      members.add(member);
      if (!running) {
        due = scheduler.readClock();
        sweeper.add(this);
        started = true;
        running = true;
        callStore(true);
      }
    } finally {
      lock.unlock();
    }
    if (started) {
      Observers.changed(this);
    }
    return member;
  }

  long due() {
    return due;
  }

  void sweep() {
    for (Reference<?> lost = collected.poll(); lost != null; lost = collected.poll()) {
      ((Member) lost).close();
    }
    PolicyFile followed = file;
    if (followed != null) {
      followed.keepWatching();
    }
    lock.lock();
    try {
      // Set first, so that a sweep which throws is not tried again at once.
      due = scheduler.readClock() + REST;
      long next = Math.min(REST, sessions.sweep());
      long now = scheduler.now();
      due = now + next;
      if (now - routesSince >= ROUTE_MEMORY) {
        routesSince = now;
        router.clear();
      }
      if (now - lastLeft >= LINGER && members.isEmpty()) {
        // Observers may be slow, and this thread is every engine's.
        sweeper.execute(this::stopIfUnused);
      }
    } finally {
      lock.unlock();
    }
  }

  void stopIfUnused() {
    lock.lock();
    try {
      if (!running || !members.isEmpty()) {
        return;
      }
      running = false;
      sweeper.remove(this);
      callStore(false);
    } finally {
      lock.unlock();
    }
    PolicyFile followed = file;
    if (followed != null) {
      followed.engineStopped();
    }
    Observers.changed(this);
  }

  private void callStore(boolean wanted) {
    SharedSet set = shared;
    if (set != null) {
      set.setWanted(wanted);
    }
  }

  private void wakeSweeper() {
    due = scheduler.now();
    sweeper.wake(lock);
  }

  private final class WakeSweeper implements Runnable {
    @Override
    public void run() {
      wakeSweeper();
    }
  }

  /** One connection's part in the engine. */
  public final class Member extends PhantomReference<Object> {
    private final Session session;

    /** In the list of members, or -1 once it has left. Guarded by the lock. */
    private int index;

    private Member(Object owner, Session session) {
      super(owner, collected);
      this.session = session;
    }

    public Session session() {
      return session;
    }

    public void close() {
      session.close();
      lock.lock();
      try {
        if (index >= 0) {
          Member last = members.remove(members.size() - 1);
          if (last != this) {
            members.set(index, last);
            last.index = index;
          }
          index = -1;
          lastLeft = scheduler.now();
        }
      } finally {
        lock.unlock();
      }
    }
  }
}
