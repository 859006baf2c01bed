package io.sluice.benchmarks.harm;

import io.sluice.Priority;
import io.sluice.internal.flow.FlowTable;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Applicant;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Decision;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.stats.QueueState;
import io.sluice.internal.session.Session;
import io.sluice.internal.support.Ticker;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Sluice's real scheduler under its default policy, on the simulator's clock. A connection keeps
 * its admission until it is released. The driver would also take an idle admission back after ten
 * seconds, so this is harder on Sluice than a real run.
 */
final class SluiceScheduler implements AdmissionControl, Ticker {
  private final LongSupplier clock;
  private final Scheduler scheduler;
  private final Chain chain;

  SluiceScheduler(LongSupplier clock) {
    this.clock = clock;
    Policy policy = Policy.defaultPolicy();
    Request request = new Request("app", false, "", "", Priority.INTERACTIVE, "", Map.of());
    chain = new Chain(policy, policy.route(policy.candidates(request).get(0), request));
    scheduler = new Scheduler(policy, this, () -> {});
  }

  @Override
  public Session connect() {
    return new SimulatedSession();
  }

  @Override
  public void tick() {
    scheduler.sweep();
  }

  @Override
  public String describe() {
    QueueState queue = scheduler.views().describe().get(0);
    return "limit %d, running %d, waiting %d"
        .formatted(queue.limit(), queue.running(), queue.waiting());
  }

  @Override
  public long nanos() {
    return clock.getAsLong();
  }

  @Override
  public void parkUntil(Object blocker, long deadline) {
    throw new UnsupportedOperationException("A simulation has no threads to park.");
  }

  private final class SimulatedSession implements Session, Admission.Owner {
    private final Admission admission = new Admission(this);
    private Runnable admitted = () -> {};
    private long startedAt;
    private boolean hasCursor;

    @Override
    public void request(Sql sql, Runnable onAdmitted, Consumer<String> refused) {
      admitted = onAdmitted;
      hasCursor |= sql.opensCursor();
      scheduler
          .lock()
          .run(
              () -> {
                Decision decision =
                    admission.isHeld()
                        ? Decision.RUN
                        : scheduler.admit(
                            admission,
                            chain,
                            FlowTable.seed(sql.fingerprint(), "", ""),
                            Applicant.ORDINARY);
                if (decision instanceof Decision.Run) {
                  granted();
                } else if (!(decision instanceof Decision.Wait)) {
                  refused.accept(decision.toString());
                }
              });
    }

    @Override
    public void commitStarted() {
      setIdle(false);
    }

    @Override
    public void callEnded() {
      admission.account().statementEnded(nanos() - startedAt);
      setIdle(!hasCursor);
    }

    private void setIdle(boolean idle) {
      admission.account().setIdle(idle, scheduler.clock());
    }

    @Override
    public void released() {
      hasCursor = false;
      scheduler.lock().run(() -> scheduler.release(admission));
    }

    @Override
    public void granted() {
      startedAt = nanos();
      setIdle(false);
      admitted.run();
    }

    @Override
    public Chain.Source waitingStatement() {
      return () -> chain;
    }

    @Override
    public void decided(Decision decision) {
      throw new IllegalStateException("The default policy has ended a wait: " + decision);
    }
  }
}
