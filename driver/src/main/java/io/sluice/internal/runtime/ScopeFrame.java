package io.sluice.internal.runtime;

import io.sluice.internal.config.Hints;
import io.sluice.internal.flow.Deadline;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state behind one open {@code Scope}. Each thread has a stack of these. */
public final class ScopeFrame {
  /** Null outside any scope, so that a pooled thread keeps nothing of Sluice alive. */
  private static final ThreadLocal<@Nullable ScopeFrame> CURRENT = new ThreadLocal<>();

  private final Hints hints;
  private final @Nullable Deadline deadline;
  private final Thread thread = Thread.currentThread();
  private final @Nullable ScopeFrame outer;

  /** The scope, on another thread, whose task this thread runs. */
  private final @Nullable ScopeFrame parent;

  // Only this scope's thread writes this, so a task may see the scope as open a moment too long.
  private boolean closed;

  private ScopeFrame(
      Hints hints,
      @Nullable Deadline deadline,
      @Nullable ScopeFrame outer,
      @Nullable ScopeFrame parent) {
    this.hints = hints;
    this.deadline = deadline;
    this.outer = outer;
    this.parent = parent;
    CURRENT.set(this);
  }

  /** Opens a scope inside the thread's present one. Its timeout can only shorten a deadline. */
  public static ScopeFrame open(Hints hints, @Nullable Duration timeout) {
    ScopeFrame outer = CURRENT.get();
    Deadline deadline = outer == null ? null : outer.deadline;
    if (timeout != null) {
      deadline = Deadline.after(timeout, Ticker.SYSTEM.nanos(), deadline);
    }
    return outer == null
        ? new ScopeFrame(hints, deadline, null, null)
        : new ScopeFrame(hints.over(outer.hints), deadline, outer, outer.parent);
  }

  /** Returns the deadline of a statement that the current thread runs now, if it has one. */
  public static @Nullable Deadline deadlineOf(SqlFacts sql) throws Refusal {
    ScopeFrame frame = CURRENT.get();
    Deadline deadline = frame == null ? null : frame.deadline;
    Duration timeout = sql.hasHints() ? Hints.timeout(sql.pairs()) : null;
    return timeout == null ? deadline : Deadline.after(timeout, Ticker.SYSTEM.nanos(), deadline);
  }

  static @Nullable Hints currentHints() {
    ScopeFrame frame = CURRENT.get();
    return frame == null ? null : frame.hints;
  }

  /**
   * Returns the threads for which the current thread runs a wrapped task, outermost last. Their
   * slots count as its own, since they may be waiting for the task. A thread is left out once its
   * scope has closed, because it has then gone on to other work.
   */
  public static List<Thread> parentThreads() {
    ScopeFrame frame = CURRENT.get();
    if (frame == null || frame.parent == null) {
      return List.of();
    }
    List<Thread> threads = new ArrayList<>();
    for (ScopeFrame parent = frame.parent; parent != null; parent = parent.parent) {
      if (!parent.closed) {
        threads.add(parent.thread);
      }
    }
    return threads;
  }

  /** Opens a copy of this scope on the current thread. */
  public ScopeFrame carry() {
    // Skipping closed scopes keeps a task that schedules its successor from building a long list.
    ScopeFrame open = this;
    while (open != null && open.closed) {
      open = open.parent;
    }
    return new ScopeFrame(hints, deadline, CURRENT.get(), open);
  }

  public void close() {
    if (closed) {
      return;
    }
    if (thread != Thread.currentThread()) {
      throw new IllegalStateException(
          "A scope must be closed by the thread that opened it, "
              + thread.getName()
              + ". Use scope.wrap(task) to carry it to another.");
    }
    for (ScopeFrame open = CURRENT.get(); open != null && open != outer; open = open.outer) {
      open.closed = true;
    }
    CURRENT.set(outer);
  }
}
