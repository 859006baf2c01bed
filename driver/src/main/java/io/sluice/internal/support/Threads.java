package io.sluice.internal.support;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Starts Sluice's background threads, and can wait for all of them to end. */
public final class Threads {
  /** Before this release, a new thread keeps the class loaders of the code that started it. */
  private static final int FIRST_JAVA_WITHOUT_ACCESS_CONTEXTS = 24;

  private final Set<Thread> alive = ConcurrentHashMap.newKeySet();

  /** Starts a daemon thread named {@code sluice-NAME}. */
  public Thread start(String name, Runnable task) {
    alive.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = daemon(name, task);
    thread.start();
    alive.add(thread);
    return thread;
  }

  /** Waits until every thread has ended, the timeout has passed or the caller is interrupted. */
  public void awaitAll(Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    try {
      for (Thread thread : alive) {
        if (thread != Thread.currentThread()) {
          TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Makes a thread that inherits nothing from the application that happens to start it. Otherwise
   * the thread would keep that application's class loader alive after an undeploy.
   */
  @SuppressWarnings("removal")
  public static Thread daemon(String name, Runnable task) {
    PrivilegedAction<Thread> create = () -> new Thread(null, task, "sluice-" + name, 0, false);
    Thread thread =
        Runtime.version().feature() < FIRST_JAVA_WITHOUT_ACCESS_CONTEXTS
            ? AccessController.doPrivileged(create)
            : create.run();
    thread.setDaemon(true);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    return thread;
  }
}
