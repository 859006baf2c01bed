package io.sluice.internal.runtime;

import io.sluice.SluiceListener;
import io.sluice.SluiceListener.Event;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.session.Notice;
import io.sluice.internal.support.Log;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The application's listeners, each behind a bounded backlog and a thread of its own. */
public final class Listeners {
  private static final int BACKLOG = 10_000;
  private static final long IDLE_SECONDS = 5;

  private static final Map<SluiceListener, Mailbox> MAILBOXES = new ConcurrentHashMap<>();

  private Listeners() {}

  public static void add(SluiceListener listener) {
    MAILBOXES.computeIfAbsent(listener, Mailbox::new);
  }

  public static void remove(SluiceListener listener) {
    Mailbox mailbox = MAILBOXES.remove(listener);
    if (mailbox != null) {
      mailbox.executor.shutdown();
    }
  }

  /** Never blocks or throws, so it may be called under the scheduler's lock. */
  static void tell(SluiceListener.Kind kind, String name, String message, @Nullable Notice notice) {
    if (MAILBOXES.isEmpty()) {
      return;
    }
    Instant time = Instant.now();
    for (Mailbox mailbox : MAILBOXES.values()) {
      try {
        mailbox.executor.execute(
            () ->
                mailbox.deliver(
                    new Event(kind, time, name, message, notice == null ? null : query(notice))));
      } catch (OutOfMemoryError noThread) {
        mailbox.lost.incrementAndGet();
      }
    }
  }

  private static SluiceListener.Query query(Notice notice) {
    Request request = notice.request();
    return new SluiceListener.Query(
        notice.id(),
        request.user(),
        request.source(),
        request.project(),
        request.priority(),
        request.partition(),
        notice.queue(),
        Duration.ofNanos(notice.waitedNanos()),
        notice.sql().masked(Operations.SQL_LENGTH));
  }

  private static final class Mailbox {
    final AtomicLong lost = new AtomicLong();
    final ThreadPoolExecutor executor;
    private final SluiceListener listener;
    private volatile boolean hasThrown;

    Mailbox(SluiceListener listener) {
      this.listener = listener;
      executor =
          new ThreadPoolExecutor(
              1,
              1,
              IDLE_SECONDS,
              TimeUnit.SECONDS,
              new LinkedBlockingQueue<>(BACKLOG),
              task -> Sweeper.daemon("sluice-listener", task),
              (task, full) -> lost.incrementAndGet());
      executor.allowCoreThreadTimeOut(true);
    }

    void deliver(Event event) {
      call(event);
      long missed = lost.getAndSet(0);
      if (missed > 0) {
        String message = missed + " events were dropped, as the listener did not keep up.";
        call(new Event(SluiceListener.Kind.EVENTS_LOST, Instant.now(), "", message, null));
      }
    }

    private void call(Event event) {
      try {
        listener.onEvent(event);
      } catch (Throwable e) {
        if (!hasThrown) {
          hasThrown = true;
          Log.error("A listener has thrown. It gets further events; only this is logged.", e);
        }
      }
    }
  }
}
