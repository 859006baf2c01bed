package io.sluice.internal.runtime;

import io.sluice.SluiceListener;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.session.StatementEvent;
import io.sluice.internal.support.Log;
import io.sluice.internal.support.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The application's listeners. Each has a bounded backlog, and a thread while it has events. */
public final class Listeners {
  private static final int BACKLOG = 10_000;
  private static final long IDLE_SECONDS = 5;

  private final Threads threads;
  private final Map<SluiceListener, Mailbox> mailboxes = new ConcurrentHashMap<>();

  Listeners(Threads threads) {
    this.threads = threads;
  }

  public void add(SluiceListener listener) {
    mailboxes.computeIfAbsent(listener, Mailbox::new);
  }

  public void remove(SluiceListener listener) {
    Mailbox mailbox = mailboxes.remove(listener);
    if (mailbox != null) {
      mailbox.endThread();
      mailbox.startThreadIfNeeded();
    }
  }

  /**
   * Queues an event for every listener, and returns whether there is one. This never blocks or
   * starts a thread, so it may run under a scheduler's lock. {@link #deliver} must follow.
   */
  boolean offer(
      SluiceListener.Kind kind,
      String name,
      Supplier<String> message,
      @Nullable StatementEvent about) {
    if (mailboxes.isEmpty()) {
      return false;
    }
    Instant time = Instant.now();
    for (Mailbox mailbox : mailboxes.values()) {
      if (!mailbox.events.offer(
          () ->
              new SluiceListener.Event(
                  kind, time, name, message.get(), about == null ? null : query(about)))) {
        mailbox.lost.incrementAndGet();
      }
    }
    return true;
  }

  void deliver() {
    mailboxes.values().forEach(Mailbox::startThreadIfNeeded);
  }

  void endThreads() {
    mailboxes.values().forEach(Mailbox::endThread);
  }

  private static SluiceListener.Query query(StatementEvent event) {
    Request request = event.request();
    return new SluiceListener.Query(
        event.id(),
        request.user(),
        request.source(),
        request.project(),
        request.priority(),
        request.partition(),
        event.queue(),
        Duration.ofNanos(event.waitedNanos()),
        event.sql().masked(Operations.SQL_LENGTH));
  }

  private final class Mailbox {
    private final SluiceListener listener;
    private final BlockingQueue<Supplier<SluiceListener.@Nullable Event>> events =
        new LinkedBlockingQueue<>(BACKLOG);
    private final AtomicLong lost = new AtomicLong();
    private final AtomicBoolean hasThread = new AtomicBoolean();
    private volatile boolean hasThrown;

    Mailbox(SluiceListener listener) {
      this.listener = listener;
    }

    void startThreadIfNeeded() {
      if (!events.isEmpty() && !hasThread.getAndSet(true)) {
        try {
          threads.start("listener", this::run);
        } catch (OutOfMemoryError noThread) {
          hasThread.set(false);
        }
      }
    }

    /** Makes the thread end once it has delivered the events that it has now. */
    void endThread() {
      if (hasThread.get()) {
        events.offer(() -> null);
      }
    }

    private void run() {
      try {
        for (SluiceListener.Event event = take(); event != null; event = take()) {
          tell(event);
          long missed = lost.getAndSet(0);
          if (missed > 0) {
            String message = missed + " events were dropped, as the listener did not keep up.";
            tell(
                new SluiceListener.Event(
                    SluiceListener.Kind.EVENTS_LOST, Instant.now(), "", message, null));
          }
        }
      } catch (InterruptedException e) {
        // A new thread takes over if there are events left.
      } finally {
        hasThread.set(false);
        startThreadIfNeeded();
      }
    }

    private SluiceListener.@Nullable Event take() throws InterruptedException {
      Supplier<SluiceListener.@Nullable Event> next = events.poll(IDLE_SECONDS, TimeUnit.SECONDS);
      return next == null ? null : next.get();
    }

    private void tell(SluiceListener.Event event) {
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
