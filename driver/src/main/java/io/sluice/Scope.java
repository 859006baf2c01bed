package io.sluice;

import io.sluice.internal.config.Hints;
import io.sluice.internal.runtime.ScopeFrame;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The source, project, priority, partition and tags of the statements that one thread runs until
 * the scope is closed. Scopes nest: an inner one keeps what it doesn't set. A comment in the SQL
 * overrides a scope, and a rule's {@code assign} overrides both.
 *
 * @see Sluice#scope()
 */
public final class Scope implements AutoCloseable {
  private final ScopeFrame frame;

  private Scope(ScopeFrame frame) {
    this.frame = frame;
  }

  /**
   * Returns a task that runs in this scope on whichever thread runs it. While the scope is open,
   * the task also never waits for a slot that this scope's thread holds.
   */
  public Runnable wrap(Runnable task) {
    Objects.requireNonNull(task, "task");
    return () -> {
      ScopeFrame carried = frame.carry();
      try {
        task.run();
      } finally {
        carried.close();
      }
    };
  }

  /** As {@link #wrap(Runnable)}, for a task with a result. */
  public <T extends @Nullable Object> Callable<T> wrap(Callable<T> task) {
    Objects.requireNonNull(task, "task");
    return () -> {
      ScopeFrame carried = frame.carry();
      try {
        return task.call();
      } finally {
        carried.close();
      }
    };
  }

  /**
   * Ends this scope, and any that were left open inside it. Closing it again does nothing.
   *
   * @throws IllegalStateException on another thread than the one that opened it
   */
  @Override
  public void close() {
    frame.close();
  }

  /** What a scope sets. Null leaves a value as it is. */
  public static final class Builder {
    private @Nullable String source;
    private @Nullable String project;
    private @Nullable Priority priority;
    private @Nullable String partition;
    private @Nullable Map<String, String> tags;
    private @Nullable Duration timeout;

    Builder() {}

    /** The application or job, which rules match as {@code source}. */
    public Builder source(@Nullable String source) {
      this.source = source;
      return this;
    }

    /** The project, which has a share of a fair queue and may have a reservation. */
    public Builder project(@Nullable String project) {
      this.project = project;
      return this;
    }

    /** Interactive or batch. */
    public Builder priority(@Nullable Priority priority) {
      this.priority = priority;
      return this;
    }

    /** The key, such as a tenant, for which a partitioned queue has its own limit. */
    public Builder partition(@Nullable String partition) {
      this.partition = partition;
      return this;
    }

    /** A value that rules match as {@code tag.NAME} or {@code session.NAME}. */
    public Builder tag(String name, @Nullable String value) {
      Objects.requireNonNull(name, "name");
      if (value != null) {
        tags = tags == null ? new HashMap<>() : tags;
        tags.put(name, value);
      }
      return this;
    }

    /**
     * How long after the scope is opened its caller stops caring. The deadline covers waiting and
     * running, for all of the scope's statements together. An inner scope can only shorten it.
     * Commits and rollbacks always go through.
     *
     * <p>A statement that would have to wait, and that by the times of statements like it can't
     * finish in time, is refused at once with {@code QUEUE_TIMEOUT}.
     */
    public Builder timeout(@Nullable Duration timeout) {
      this.timeout = timeout;
      return this;
    }

    /** Opens the scope on this thread, which must also close it. */
    public Scope open() {
      Map<String, String> copy = tags == null ? Map.of() : Map.copyOf(tags);
      return new Scope(
          ScopeFrame.open(new Hints(source, project, priority, partition, copy), timeout));
    }
  }
}
