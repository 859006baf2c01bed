package io.sluice.internal.store;

import static io.sluice.internal.store.SharedLimitsIT.hold;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.FaultyNetwork.Fault;
import io.sluice.testing.PostgresServer;
import io.sluice.testing.Servers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Faults under load, with the lease as it is in production. Three processes share a limit of six.
 * The victim holds two slots with long statements, so four are left for the short ones of all.
 */
@Timeout(120)
class StoreFaultsIT {
  private static final int LIMIT = 6;
  private static final int LONG = 2;
  private static final Duration PROMISED = Duration.ofSeconds(10);

  private static PostgresServer store;

  private Governed db;
  private FaultyNetwork network;
  private Worker victim;
  private List<Worker> others;
  private List<Worker> all;

  @BeforeAll
  static void startStore() {
    store = Servers.newPostgres();
  }

  @AfterAll
  static void stopStore() {
    if (store != null) {
      store.close();
    }
  }

  @BeforeEach
  void startLoad() throws Exception {
    db =
        new Governed(
            "{'queues': {'q': {'maxConcurrent': 6}}, 'rules': [{'queues': ['q']}]}", store);
    network = new FaultyNetwork(store.port());
    victim = new Worker().use(db.url(network.port()));
    others = Worker.pooled(2, db.url());
    all = new ArrayList<>(others);
    all.add(victim);
    hold(victim, 1, "");
    hold(victim, 2, "");
    db.expect(0, 1, 2);
    all.forEach(worker -> worker.load(8));
    db.awaitPeak(LIMIT - LONG, PROMISED);
  }

  @AfterEach
  void stop() throws Exception {
    victim.jvm.close();
    network.close();
    db.close();
  }

  /** Every slot is in use again and none too many, all ran once, and nothing is left over. */
  private void checkRecovery(List<Worker> workers, int slots) throws Exception {
    db.awaitPeak(slots, PROMISED);
    double recovered = db.now();
    db.awaitMore(100);
    db.stop(workers);
    assertThat(db.peakSince(recovered)).isEqualTo(slots);
    db.awaitEmpty();
  }

  private void awaitVictimsReport() throws Exception {
    Governed.await("its return", () -> db.stored("count(*) FROM sluice.processes") == 3);
    db.awaitMore(50);
  }

  @Test
  void aKilledProcessLosesItsSlots() throws Exception {
    victim.jvm.close();

    checkRecovery(others, LIMIT);
  }

  @Test
  void aFrozenProcessExceedsTheLimitOnlyByWhatItRan() throws Exception {
    victim.jvm.signal("STOP");
    db.awaitPeak(LIMIT, PROMISED);
    assertThat(db.held()).hasSize(LONG);
    assertThat(db.peakSince(0)).isEqualTo(LIMIT);

    victim.jvm.signal("CONT");
    awaitVictimsReport();
    checkRecovery(all, LIMIT - LONG);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theStoreGoesDownAndComesBack(boolean crash) throws Exception {
    if (crash) {
      store.crash();
    } else {
      store.stop();
    }
    store.resume();

    checkRecovery(all, LIMIT - LONG);
    assertThat(db.peakSince(0)).isEqualTo(LIMIT - LONG);
  }

  @Test
  void aBrokenConnectionCostsNoExactness() throws Exception {
    for (Fault fault : Fault.values()) {
      network.strike(fault);
      String later =
          " FROM log WHERE process = " + victim.jvm.pid() + " AND started > " + (db.now() + 0.1);
      Governed.await(
          PROMISED,
          "recovery from " + fault,
          () -> db.numbers("SELECT count(*)" + later).get(0) > 10);
    }

    checkRecovery(all, LIMIT - LONG);
    assertThat(db.peakSince(0)).isEqualTo(LIMIT - LONG);
  }

  @Test
  void aProcessThatIsCutOffKeepsToItsShare() throws Exception {
    int share = LIMIT / all.size();
    network.partition(true);
    db.open(1);
    db.open(2);
    db.awaitPeak(LIMIT + share, PROMISED);
    db.awaitMore(100);
    assertThat(db.peakSince(0)).isEqualTo(LIMIT + share);

    network.partition(false);
    awaitVictimsReport();
    checkRecovery(all, LIMIT);
  }

  @Test
  void whileTheStoreIsAwayProcessesShareTheLimitOrReject() throws Exception {
    Worker strict = new Worker().use(db.url() + "&sluice.onStoreFailure=reject");
    try (var jvm = strict.jvm) {
      assertThat(strict.run("CALL hold(0)")).isEmpty();
      store.stop();
      try {
        assertThat(strict.run("CALL hold(0)"))
            .startsWith("ADMISSION_DENIED")
            .contains("sluice.onStoreFailure");
        db.awaitMore(100);
        assertThat(db.peakSince(0)).isEqualTo(LIMIT - LONG);
      } finally {
        store.resume();
      }
      Governed.await("its return", () -> strict.run("CALL hold(0)").isEmpty());
      checkRecovery(all, LIMIT - LONG);
    }
  }
}
