package io.sluice.internal.store;

import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SchedulerLock;
import io.sluice.internal.support.Log;
import io.sluice.internal.support.Threads;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that syncs one process with the store. Statements never talk to the store themselves,
 * so whatever gathers during one sync goes with the next, and nobody waits for a release.
 */
public final class StoreSyncLoop {
  /** What the store carries besides slots. These methods never run under the scheduler's lock. */
  public interface Host {
    /** Applies the store's policy, unless that version applies already. */
    void follow(long policyVersion) throws StoreException;

    /** Returns what the other processes should see of this one. */
    String status();

    void cancel(long statement);
  }

  /** How long an exiting JVM waits for the store to hear of the last releases. */
  private static final long EXIT_WAIT = TimeUnit.MILLISECONDS.toNanos(500);

  private final Store store;
  private final Host host;
  private final long process;
  private final boolean rejects;
  private final Threads threads;
  private final SchedulerLock lock;
  private final Leases leases;

  // Guarded by the lock.
  private boolean wanted;
  private boolean started;
  private @Nullable Thread thread;

  // Only the loop's thread uses these.
  private @Nullable String storedStatus;
  private long listensUntil = System.nanoTime();

  /**
   * @param process positive, and unlike that of any other process
   * @param rejects whether statements are refused while the store is away
   */
  public StoreSyncLoop(
      Store store, Scheduler scheduler, Host host, long process, boolean rejects, Threads threads) {
    this.store = store;
    this.host = host;
    this.process = process;
    this.rejects = rejects;
    this.threads = threads;
    lock = scheduler.lock();
    String refusal =
        "the store at %s does not answer, and sluice.onStoreFailure is reject. Try later."
            .formatted(store.location());
    leases = new Leases(scheduler, process, rejects ? refusal : null, () -> lock.wake(thread));
  }

  /** Starts the thread, or lets it end once the store counts nothing for this process. */
  public void setWanted(boolean isWanted) {
    lock.run(
        () -> {
          wanted = isWanted;
          if (isWanted && !started) {
            started = true;
            lock.afterUnlock(() -> threads.start("store", this::run));
          }
          lock.wake(thread);
        });
  }

  /** Returns whether syncs have been failing for so long that no request is worth waiting for. */
  public boolean isAway() {
    return lock.get(leases::isAway);
  }

  private void run() {
    lock.run(() -> thread = Thread.currentThread());
    Thread exitHook = Threads.daemon("store-exit", this::awaitIdle);
    changeHook(() -> Runtime.getRuntime().addShutdownHook(exitHook));
    try {
      while (lock.get(this::goesOn)) {
        syncIfDue();
        // Waiters depend on this thread, so an interrupt doesn't end it. Left set, it would spin.
        Thread.interrupted();
      }
      store.close();
    } finally {
      changeHook(() -> Runtime.getRuntime().removeShutdownHook(exitHook));
    }
  }

  private boolean goesOn() {
    if (!wanted && (leases.isIdle() || leases.isAway())) {
      leases.stop();
      started = false;
      thread = null;
    }
    return started;
  }

  private void syncIfDue() {
    // Waiting for the lock may have used up the wake-up that `setWanted` sent.
    long untilDue = lock.get(() -> !wanted && leases.isIdle() ? 1 : leases.untilDue());
    if (untilDue > 0) {
      LockSupport.parkNanos(this, untilDue);
      return;
    }
    try {
      sync(lock.get(leases::isHeartbeatDue) ? host.status() : storedStatus);
    } catch (StoreException e) {
      failed(String.valueOf(e.getMessage()));
    } catch (RuntimeException | Error e) {
      Log.error("A call to the store failed, and will be tried again.", e);
      failed("calls to the store at " + store.location() + " fail");
    }
  }

  private void sync(@Nullable String status) throws StoreException {
    SyncRequest request =
        lock.get(() -> leases.request(Objects.equals(status, storedStatus) ? null : status));
    boolean listening = listensUntil - System.nanoTime() > 0;
    SyncReply reply = store.exchange(request);
    storedStatus = reply == null ? null : status;
    if (reply != null) {
      // This comes before any grant is used, so that a pause or a lower limit holds from now on.
      host.follow(reply.policyVersion());
      reply.cancels().forEach(host::cancel);
    }
    if (changesAway(() -> leases.replied(reply, listening))) {
      Log.info("The store at " + store.location() + " is back, and limits are shared again.");
    }
    if (lock.get(leases::isWaiting)) {
      listensUntil = System.nanoTime() + store.listen(process, this::granted, threads).toNanos();
    }
  }

  private void failed(String cause) {
    storedStatus = null;
    listensUntil = System.nanoTime();
    if (changesAway(leases::failed)) {
      String meanwhile =
          rejects ? "Statements are refused" : "This process keeps to its share of each limit";
      Log.warn(meanwhile + " for now, because " + cause);
    }
  }

  /** Runs a step under the lock, and returns whether the store went away or came back by it. */
  private boolean changesAway(Runnable step) {
    return lock.get(
        () -> {
          boolean before = leases.isAway();
          step.run();
          return leases.isAway() != before;
        });
  }

  private void granted(long instance, long sequence, List<Long> tickets) {
    lock.run(() -> leases.granted(instance, sequence, tickets));
  }

  /** Otherwise a script that exits after its last statement would keep that slot for a lease. */
  private void awaitIdle() {
    long start = System.nanoTime();
    while (!lock.get(leases::isIdle) && System.nanoTime() - start < EXIT_WAIT) {
      LockSupport.parkNanos(this, ProtocolTimes.REUSE / 4);
    }
  }

  private static void changeHook(Runnable change) {
    try {
      change.run();
    } catch (IllegalStateException exiting) {
      // The JVM is on its way out already, and the lease covers what is left.
    }
  }
}
