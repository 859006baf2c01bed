package io.sluice.internal.store.postgres;

import io.sluice.internal.store.Store;
import io.sluice.internal.support.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * A thread and a connection that wait for grants. They exist only while this process has waiters,
 * because PostgreSQL wakes every listener of a database for every notification.
 */
final class GrantListener implements Runnable {
  private static final Duration LINGER = Duration.ofSeconds(5);

  private final StoreConnector connector;
  private final long process;
  private final Store.Listener listener;
  private final long startedAt = System.nanoTime();
  private volatile @Nullable Connection connection;
  private volatile long wantedAt = startedAt;
  private volatile State state = State.CONNECTING;

  private enum State {
    CONNECTING,
    LISTENING,
    ENDED,
    /** Behind a pooler, where no connection can listen. */
    IMPOSSIBLE
  }

  GrantListener(StoreConnector connector, long process, Store.Listener listener) {
    this.connector = connector;
    this.process = process;
    this.listener = listener;
  }

  /** Keeps it going, and says for how long it is sure to listen. */
  Duration renew() {
    wantedAt = System.nanoTime();
    return state == State.LISTENING ? LINGER.dividedBy(2) : Duration.ZERO;
  }

  /** Whether another should take its place. A server that is out of connections is not hammered. */
  boolean isSpent() {
    return state == State.ENDED && System.nanoTime() - startedAt > LINGER.toNanos();
  }

  void close() {
    wantedAt = System.nanoTime() - LINGER.toNanos();
    Connection open = connection;
    if (open != null) {
      try {
        open.abort(Runnable::run);
      } catch (SQLException e) {
        Log.debug("Could not close the store's listener", e);
      }
    }
  }

  @Override
  public void run() {
    State last = State.ENDED;
    try (Connection open = connector.open(PostgresStore.TIMEOUT)) {
      connection = open;
      if (StoreConnector.isDirect(open)) {
        subscribe(open);
        state = State.LISTENING;
        receive(open);
      } else {
        last = State.IMPOSSIBLE;
      }
    } catch (SQLException e) {
      Log.debug("Stopped listening to the store, and will poll it", e);
    } finally {
      state = last;
    }
  }

  private void subscribe(Connection open) throws SQLException {
    try (Statement statement = open.createStatement()) {
      statement.execute("LISTEN sluice_" + process);
      statement.execute("SELECT pg_advisory_lock_shared(" + process + ")");
    }
  }

  private void receive(Connection open) throws SQLException {
    PGConnection source = open.unwrap(PGConnection.class);
    boolean quiet = false;
    while (System.nanoTime() - wantedAt < LINGER.toNanos()) {
      if (quiet && !open.isValid((int) PostgresStore.TIMEOUT.toSeconds())) {
        return;
      }
      PGNotification[] notifications = source.getNotifications((int) LINGER.toMillis());
      quiet = notifications.length == 0;
      for (PGNotification notification : notifications) {
        List<Long> numbers =
            Stream.of(notification.getParameter().split(" ", -1)).map(Long::valueOf).toList();
        listener.granted(numbers.get(0), numbers.get(1), numbers.subList(2, numbers.size()));
      }
    }
  }
}
