package io.sluice.internal.runtime;

import io.sluice.SluiceListener;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.PolicySource;
import io.sluice.internal.support.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an engine's policy in step with its file.
 *
 * <p>It reads the file and compares the text, because nothing else is reliable: file events miss a
 * swapped link and a network disk, and an edit may keep both size and time. It does so on a thread
 * of its own, so a disk that hangs holds up no sweep. A new text counts only when a second reading
 * agrees, since a file that is being written can be empty, cut short, or half old and half new.
 */
final class PolicyFileWatcher implements Runnable {
  private static final long POLL = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long SETTLE_MILLIS = 200;

  /** A longer file is read only when its attributes have changed. */
  private static final int ALWAYS_READ = 64 * 1024;

  /** The file's text, or else why it has none. */
  private record Reading(String text, boolean readable) {}

  private final Engine engine;
  private final PolicySource source;
  private final Path path;

  /** Held during a check, and guards the three fields below. */
  private final ReentrantLock checking = new ReentrantLock();

  private String applied;
  private @Nullable Reading judged;
  private Map<String, Object> judgedAttributes = Map.of();

  private volatile @Nullable String fault;
  private final AtomicBoolean watching = new AtomicBoolean();
  private volatile @Nullable Thread watcher;

  PolicyFileWatcher(Engine engine, PolicySource source, Path path, String text) {
    this.engine = engine;
    this.source = source;
    this.path = path;
    applied = text;
  }

  /** Why the file as it is now does not apply; null if it does. */
  @Nullable String fault() {
    return fault;
  }

  /** Starts the thread if there is none. The sweeper calls this for as long as the engine runs. */
  void keepWatching() {
    if (!watching.getAndSet(true)) {
      watcher = engine.runtime().threads().start("reload", this);
    }
  }

  /** Lets the thread notice that the engine has stopped. */
  void wake() {
    LockSupport.unpark(watcher);
  }

  @Override
  public void run() {
    try {
      while (engine.isRunning()) {
        Thread.interrupted();
        LockSupport.parkNanos(this, POLL);
        check();
      }
    } finally {
      watcher = null;
      watching.set(false);
    }
  }

  /** Applies the file if it has changed. It may block. */
  void check() {
    checking.lock();
    try {
      Map<String, Object> attributes = applied.length() > ALWAYS_READ ? attributes() : Map.of();
      if (!attributes.isEmpty() && attributes.equals(judgedAttributes) && fault == null) {
        return;
      }
      Reading reading = read();
      if (isNew(reading)) {
        Thread.sleep(SETTLE_MILLIS);
        Reading again = read();
        if (reading.text.equals(again.text)) {
          judged = reading;
          judge(reading);
        }
      } else {
        judgedAttributes = attributes;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      checking.unlock();
    }
  }

  private boolean isNew(Reading reading) {
    return !reading.text.equals(judged == null ? applied : judged.text);
  }

  private void judge(Reading reading) {
    if (!reading.readable) {
      broken(reading.text);
      return;
    }
    StoreBinding shared = engine.store();
    if (shared != null) {
      fault = null;
      shared.compare(source.name(), reading.text);
      return;
    }
    try {
      if (!reading.text.equals(applied)) {
        engine.policies().replaceFile(PolicyReader.read(source.name(), reading.text, false));
        applied = reading.text;
      }
      fault = null;
      Log.info("The policy " + source.name() + " has changed, and now applies.");
    } catch (InvalidPolicyException e) {
      broken(String.valueOf(e.getMessage()));
    }
  }

  private void broken(String why) {
    fault = why;
    Log.warn("The policy has changed and can't be loaded, so the last good one stays. " + why);
    engine.announce(SluiceListener.Kind.POLICY_BROKEN, () -> why);
  }

  private Reading read() {
    try {
      return new Reading(source.read(), true);
    } catch (InvalidPolicyException e) {
      return new Reading(String.valueOf(e.getMessage()), false);
    }
  }

  /** Unix's time of change is one that no program can set back. Empty if they can't be read. */
  private Map<String, Object> attributes() {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    try {
      return Files.readAttributes(
          path, (unix ? "unix:ctime," : "creationTime,") + "size,lastModifiedTime,fileKey");
    } catch (IOException e) {
      return Map.of();
    }
  }
}
