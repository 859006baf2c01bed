package io.sluice.cli.live;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes snapshots of a target on a background thread. The target is polled once however many
 * viewers there are, and a view keeps responding when the target does not.
 */
public final class SnapshotPoller implements AutoCloseable {
  private static final Duration STALE_AFTER = Duration.ofSeconds(5);

  /** The pause is at least this many times the last snapshot's time, to spare a busy target. */
  private static final int REST_FACTOR = 4;

  private static final Duration LONGEST_REST = Duration.ofSeconds(10);

  private final Target target;
  private final Duration interval;
  private final Consumer<Snapshot> listener;
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private volatile long dueAt;
  private volatile @Nullable String failure;

  /** Gives the listener a first snapshot before it returns, or fails. */
  public SnapshotPoller(Target target, Duration interval, Consumer<Snapshot> listener)
      throws SQLException {
    this.target = target;
    this.interval = interval;
    this.listener = listener;
    take();
    // Ignore how long the first snapshot took, because most of that was class loading.
    scheduleNext(0);
  }

  /** Returns why the last snapshot is out of date, if it is. */
  public @Nullable String problem() {
    String failed = failure;
    Duration late = Duration.ofNanos(System.nanoTime() - dueAt);
    return failed == null && late.compareTo(STALE_AFTER) > 0
        ? "No answer for " + late.toSeconds() + " s."
        : failed;
  }

  /** Returns how long it took, in nanoseconds. */
  private long take() throws SQLException {
    long start = System.nanoTime();
    listener.accept(Snapshot.take(target));
    failure = null;
    return System.nanoTime() - start;
  }

  private void takeNext() {
    long took = 0;
    try {
      took = take();
    } catch (SQLException | RuntimeException e) {
      failure = Objects.requireNonNullElse(e.getMessage(), e.toString());
    }
    scheduleNext(took);
  }

  private void scheduleNext(long lastTook) {
    long rest =
        Math.max(interval.toNanos(), Math.min(LONGEST_REST.toNanos(), REST_FACTOR * lastTook));
    dueAt = System.nanoTime() + rest;
    var unused = thread.schedule(this::takeNext, rest, NANOSECONDS);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
