package io.sluice.benchmarks;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Starts and awaits the threads that play clients. None of them keeps the JVM alive. */
public final class Threads {
  /** The work of a thread, which an interrupt ends. */
  public interface Body {
    void run() throws InterruptedException;
  }

  private final List<Thread> threads = new ArrayList<>();

  public void start(String name, Body body) {
    var thread = new Thread(() -> runUntilInterrupted(body), name);
    thread.setDaemon(true);
    // A fault in a client would otherwise pass for a low throughput.
    thread.setUncaughtExceptionHandler(
        (failed, fault) -> {
          fault.printStackTrace();
          System.exit(1);
        });
    threads.add(thread);
    thread.start();
  }

  /** Waits at most that long for all to end, and returns how many have not. */
  @CanIgnoreReturnValue
  public int await(double seconds) throws InterruptedException {
    Timeline end = Timeline.startingIn(seconds);
    for (Thread thread : threads) {
      TimeUnit.NANOSECONDS.timedJoin(thread, (long) (-end.now() * 1e9));
    }
    threads.removeIf(thread -> !thread.isAlive());
    return threads.size();
  }

  public void interrupt() {
    threads.forEach(Thread::interrupt);
  }

  private static void runUntilInterrupted(Body body) {
    try {
      body.run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
