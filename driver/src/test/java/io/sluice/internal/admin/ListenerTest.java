package io.sluice.internal.admin;

import static io.sluice.internal.admin.Site.outcome;
import static io.sluice.internal.admin.Site.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.Sluice;
import io.sluice.SluiceListener;
import io.sluice.SluiceListener.Event;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ListenerTest {
  private final List<SluiceListener> listeners = new ArrayList<>();
  private final List<Event> events = new CopyOnWriteArrayList<>();

  private void listen(SluiceListener listener) {
    listeners.add(listener);
    Sluice.addListener(listener);
  }

  @AfterEach
  void stopListening() {
    listeners.forEach(Sluice::removeListener);
  }

  @Test
  void hearsOfWaitsRefusalsAndChangesInOrderAndOfNoLiteral() throws Exception {
    try (Site site = new Site(Site.ONE_SLOT)) {
      listen(
          event -> {
            if (event.name().equals(site.name)) {
              events.add(event);
            }
          });
      site.hold("ann");
      var cancelled = site.enqueue("bob", "SELECT * FROM t WHERE v = 'hunter2'");
      site.admin("SLUICE CANCEL " + site.waiters().get(0).get("id"));
      assertThatThrownBy(() -> outcome(cancelled)).isInstanceOf(SQLException.class);
      var started = site.enqueue("bob", "SELECT * FROM t");
      site.admin("SLUICE ALTER QUEUE q SET OPTIONS (max_concurrent = 2)");
      outcome(started);
      assertThatThrownBy(() -> site.as("bob", "CREATE USER u PASSWORD 'hunter2'"))
          .isInstanceOf(SQLException.class);
      site.admin("SLUICE CANCEL " + site.admin("SLUICE SHOW QUERIES").get(0).get("id"));

      until(() -> events.size() == 7);
      assertThat(events)
          .extracting(event -> event.kind().name())
          .containsExactly(
              "QUEUED", "REFUSED", "QUEUED", "POLICY_CHANGED", "STARTED", "REFUSED", "STOPPED");
      assertThat(events.get(1).message()).startsWith("QUERY_CANCELLED");
      assertThat(events.get(4).query())
          .extracting("user", "queue", "sql")
          .containsExactly("bob", "q", "SELECT * FROM t");
      assertThat(events.get(4).query().waited()).isPositive();
      assertThat(events.toString()).doesNotContain("hunter2", Site.PASSWORD);
    }
  }

  @Test
  void oneThatHearsOfAChangeSeesTheNewPolicy() throws Exception {
    var limits = new LinkedBlockingQueue<Object>();
    try (Site site = new Site(Site.ONE_SLOT);
        var view = site.connect("dba").createStatement()) {
      listen(
          event -> {
            try {
              if (event.name().equals(site.name)) {
                var queues = Site.rows(view.executeQuery("SLUICE SHOW QUEUES"));
                limits.add(queues.get(0).get("max_concurrent"));
              }
            } catch (SQLException e) {
              limits.add(e);
            }
          });
      for (int limit = 2; limit < 200; limit++) {
        site.admin("SLUICE ALTER QUEUE q SET OPTIONS (max_concurrent = " + limit + ")");
        assertThat(limits.poll(30, TimeUnit.SECONDS)).isEqualTo(limit);
      }
    }
  }

  @Test
  void oneThatHangsOrThrowsHarmsNoStatementAndNoOtherListener() throws Exception {
    Semaphore hang = new Semaphore(0);
    Semaphore thrown = new Semaphore(0);
    CountDownLatch toldOfLoss = new CountDownLatch(1);
    listen(
        event -> {
          hang.acquireUninterruptibly();
          hang.release();
          if (event.kind() == SluiceListener.Kind.EVENTS_LOST) {
            toldOfLoss.countDown();
          }
        });
    listen(
        event -> {
          thrown.release();
          throw new AssertionError("thrown by the test");
        });
    try (Site site = new Site(Site.ONE_SLOT)) {
      Statement statement = site.connect("ann").createStatement();
      for (int i = 0; i < 10_100; i++) {
        assertThatThrownBy(() -> statement.execute("DROP TABLE t"))
            .isInstanceOf(SQLException.class);
      }
      assertThat(site.as("ann", "SELECT * FROM t")).hasSize(2);
      assertThat(thrown.tryAcquire(10_000, 30, TimeUnit.SECONDS)).isTrue();
    } finally {
      hang.release();
    }
    assertThat(toldOfLoss.await(30, TimeUnit.SECONDS)).isTrue();
  }
}
