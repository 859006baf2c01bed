package io.sluice.internal.store;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SchedulerLock;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that carries one process's calls to the store. Statements never call it themselves, so
 * whatever gathers during one call goes with the next, and nobody waits for a release.
 */
public final class Courier {
  /** What the store has to do with besides slots. Never called under the scheduler's lock. */
  public interface Host {
    /** Takes on the store's policy, unless it has that version already. */
    void follow(long policyVersion) throws StoreException;

    /** What the other processes should see of this one. */
    String status();

    void cancel(long statement);
  }

  private static final System.Logger LOG = System.getLogger("io.sluice");

  /** How long an exit waits for the store to hear of the last releases. */
  private static final long FAREWELL = TimeUnit.MILLISECONDS.toNanos(500);

  private final Store store;
  private final Host host;
  private final long process;
  private final boolean rejects;
  private final SchedulerLock lock;
  private final Store.Listener listener = this::granted;

  @GuardedBy("lock")
  private final Leases leases;

  @GuardedBy("lock")
  private boolean wanted;

  /** Written under the lock. */
  private volatile @Nullable Thread thread;

  // The thread's own.
  private @Nullable String storedStatus;
  private long listensUntil = System.nanoTime();

  /**
   * @param process positive, and unlike that of any other process
   * @param rejects whether statements are refused while the store is away
   */
  public Courier(Store store, Scheduler scheduler, Host host, long process, boolean rejects) {
    this.store = store;
    this.host = host;
    this.process = process;
    this.rejects = rejects;
    lock = scheduler.lock();
    String refusal =
        "the store at %s does not answer, and sluice.onStoreFailure is reject. Try later."
            .formatted(store.location());
    leases = new Leases(scheduler, process, rejects ? refusal : null, this::wake);
  }

  /** Starts the thread, or lets it end once the store counts nothing for this process. */
  public void setWanted(boolean isWanted) {
    lock.lock();
    try {
      wanted = isWanted;
      if (isWanted && thread == null) {
        Thread started = daemon("sluice-store", this::run);
        thread = started;
        started.start();
      }
      wake();
    } finally {
      lock.unlock();
    }
  }

  /** Whether calls have been failing for so long that another is not worth waiting for. */
  public boolean isAway() {
    lock.lock();
    try {
      return leases.isAway();
    } finally {
      lock.unlock();
    }
  }

  private void wake() {
    Thread running = thread;
    if (running != null && running != Thread.currentThread()) {
      lock.wakeLater(running);
    }
  }

  private void run() {
    Thread farewell = daemon("sluice-store-exit", this::awaitIdle);
    changeHook(() -> Runtime.getRuntime().addShutdownHook(farewell));
    while (step()) {
      // Waiters depend on this thread, so an interrupt doesn't end it; left set, it would spin.
      Thread.interrupted();
    }
    store.close();
    changeHook(() -> Runtime.getRuntime().removeShutdownHook(farewell));
  }

  private boolean step() {
    long untilDue;
    boolean heartbeat;
    lock.lock();
    try {
      if (!wanted && (leases.isIdle() || leases.isAway())) {
        leases.stop();
        thread = null;
        return false;
      }
      untilDue = leases.untilDue();
      heartbeat = leases.isHeartbeatDue();
    } finally {
      lock.unlock();
    }
    if (untilDue > 0) {
      LockSupport.parkNanos(this, untilDue);
      return true;
    }
    try {
      exchange(heartbeat ? host.status() : storedStatus);
    } catch (StoreException e) {
      failed(String.valueOf(e.getMessage()));
    } catch (RuntimeException | Error e) {
      LOG.log(ERROR, "A call to the store failed, and will be tried again.", e);
      failed("calls to the store at " + store.location() + " fail");
    }
    return true;
  }

  private void exchange(@Nullable String status) throws StoreException {
    StoreCall call;
    lock.lock();
    try {
      call = leases.call(status == null || status.equals(storedStatus) ? null : status);
    } finally {
      lock.unlock();
    }
    boolean listening = listensUntil - System.nanoTime() > 0;
    Reply reply = store.exchange(call);
    storedStatus = reply == null ? null : status;
    if (reply != null) {
      // Before any grant is used, so that a pause or a lower limit holds from this call on.
      host.follow(reply.policyVersion());
      reply.cancels().forEach(host::cancel);
    }
    boolean back;
    boolean waiting;
    lock.lock();
    try {
      back = leases.isAway() && reply != null;
      leases.replied(reply, listening);
      waiting = leases.isWaiting();
    } finally {
      lock.unlock();
    }
    if (back) {
      LOG.log(INFO, "The store at " + store.location() + " is back, and limits are shared again.");
    }
    if (waiting) {
      listensUntil = System.nanoTime() + store.listen(process, listener).toNanos();
    }
  }

  private void failed(String cause) {
    storedStatus = null;
    listensUntil = System.nanoTime();
    boolean gone;
    lock.lock();
    try {
      gone = !leases.isAway();
      leases.failed();
      gone &= leases.isAway();
    } finally {
      lock.unlock();
    }
    if (gone) {
      String meanwhile =
          rejects ? "Statements are refused" : "This process keeps to its share of each limit";
      LOG.log(WARNING, meanwhile + " for now, because " + cause);
    }
  }

  private void granted(long instance, long sequence, List<Long> tickets) {
    lock.lock();
    try {
      leases.granted(instance, sequence, tickets);
    } finally {
      lock.unlock();
    }
  }

  /** Otherwise a script that exits after its last statement would keep that slot for a lease. */
  private void awaitIdle() {
    long start = System.nanoTime();
    while (!isIdle() && System.nanoTime() - start < FAREWELL) {
      LockSupport.parkNanos(this, Timing.REUSE / 4);
    }
  }

  private boolean isIdle() {
    lock.lock();
    try {
      return leases.isIdle();
    } finally {
      lock.unlock();
    }
  }

  private static void changeHook(Runnable change) {
    try {
      change.run();
    } catch (IllegalStateException exiting) {
      // The JVM is on its way out already, and the lease covers what is left.
    }
  }

  private static Thread daemon(String name, Runnable task) {
    Thread daemon = new Thread(null, task, name, 0, false);
    daemon.setDaemon(true);
    daemon.setContextClassLoader(Courier.class.getClassLoader());
    return daemon;
  }
}
