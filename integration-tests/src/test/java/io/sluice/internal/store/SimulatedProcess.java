package io.sluice.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.sluice.Priority;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.store.Simulation.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real scheduler and real leases, driven by a {@link Simulation} instead of by threads. */
final class SimulatedProcess {
  private static final long SYNC_TIMEOUT = SECONDS.toNanos(2);

  final Simulation simulation;
  final long id;
  final Scheduler scheduler;
  final Leases leases;
  final List<SimulatedStatement> running = new ArrayList<>();
  private final Policy policy;
  private final boolean listens;
  private long frozenUntil;
  private long cutOffUntil;
  private boolean dead;
  private boolean syncing;
  private boolean lastCallFailed;
  private long heardAt;
  private long plan;

  SimulatedProcess(Simulation simulation, long id, String text, boolean listens) throws Exception {
    this.simulation = simulation;
    this.id = id;
    this.listens = listens;
    policy = PolicyReader.read("policy", text, true);
    scheduler = new Scheduler(policy, simulation, () -> {});
    leases = new Leases(scheduler, id, null, () -> planCall(0));
    heardAt = simulation.nanos();
    planCall(0);
    sweep();
  }

  /** A statement arrives now. Once it has its admission, it runs for so many milliseconds. */
  SimulatedStatement submit(String project, String partition, Priority priority, long millis) {
    var request = new Request("user", false, "", project, priority, partition, Map.of());
    var chain = new Chain(policy, policy.route(policy.candidates(request).get(0), request));
    var statement = new SimulatedStatement(this, chain, MILLISECONDS.toNanos(millis));
    after(0, statement::arrive);
    return statement;
  }

  SimulatedStatement submit(String project, long millis) {
    return submit(project, "", Priority.INTERACTIVE, millis);
  }

  /** Runs the step under the lock, as soon after the delay as the process is not frozen. */
  void after(long nanos, Step step) {
    simulation.after(
        nanos,
        () -> {
          if (simulation.nanos() < frozenUntil) {
            after(frozenUntil - simulation.nanos(), step);
          } else if (!dead) {
            scheduler.lock().lock();
            try {
              step.run();
            } finally {
              scheduler.lock().unlock();
            }
          }
        });
  }

  void freeze(long millis) {
    frozenUntil = simulation.nanos() + MILLISECONDS.toNanos(millis);
  }

  void cutOff(long millis) {
    cutOffUntil = simulation.nanos() + MILLISECONDS.toNanos(millis);
  }

  void kill() {
    dead = true;
    running.clear();
  }

  boolean isDead() {
    return dead;
  }

  /** Whether the store is entitled to have given its slots to others. */
  boolean isWrittenOff() {
    long now = simulation.nanos();
    long lease = ProtocolTimes.LEASE.toNanos();
    return now - heardAt >= lease
        || (heardAt <= simulation.crashedAt
            && simulation.recoveredAt >= simulation.crashedAt
            && now - simulation.recoveredAt >= lease / 4);
  }

  void hear(long instance, long sequence, List<Long> tickets) {
    if (simulation.nanos() >= cutOffUntil) {
      leases.granted(instance, sequence, tickets);
    }
  }

  private void sweep() {
    after(
        Scheduler.TICK,
        () -> {
          scheduler.sweep();
          sweep();
        });
  }

  private void planCall(long nanos) {
    long thisPlan = ++plan;
    after(
        nanos,
        () -> {
          if (thisPlan == plan && !syncing) {
            syncIfDue();
          }
        });
  }

  private void syncIfDue() {
    long untilDue = leases.untilDue();
    if (untilDue > 0) {
      planCall(untilDue);
      return;
    }
    syncing = true;
    SyncRequest sync = leases.request(null);
    // Chance alone never fails two syncs in a row, so that only a cut makes the store seem away.
    boolean unlucky = !lastCallFailed && simulation.happens();
    lastCallFailed = unlucky || simulation.nanos() < cutOffUntil;
    if (lastCallFailed) {
      fail(sync, unlucky);
    } else {
      simulation.after(simulation.latency(), () -> arrive(sync));
    }
    if (simulation.happens()) {
      long delay = simulation.random.nextLong(SECONDS.toNanos(3));
      simulation.after(SECONDS.toNanos(1) / 3 + delay, () -> simulation.exchange(sync));
    }
  }

  private void arrive(SyncRequest sync) throws Exception {
    if (isWrittenOff()) {
      running.forEach(SimulatedStatement::excuse);
    }
    SyncReply reply = simulation.exchange(sync);
    if (reply != null) {
      heardAt = simulation.nanos();
    }
    after(simulation.latency(), () -> end(() -> leases.replied(reply, listens)));
  }

  /** The connection breaks or goes silent, before or after the store has committed the sync. */
  private void fail(SyncRequest sync, boolean mayArrive) {
    if (mayArrive && simulation.random.nextBoolean()) {
      simulation.after(simulation.latency(), () -> simulation.exchange(sync));
    }
    long noticed = simulation.random.nextInt(8) == 0 ? SYNC_TIMEOUT : simulation.latency();
    after(noticed, () -> end(leases::failed));
  }

  private void end(Runnable outcome) {
    outcome.run();
    syncing = false;
    planCall(0);
  }
}
