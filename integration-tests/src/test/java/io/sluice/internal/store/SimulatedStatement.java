package io.sluice.internal.store;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Applicant;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Decision;
import java.util.function.Consumer;

/** A statement in a {@link Simulation}, and what became of it. */
final class SimulatedStatement implements Admission.Owner {
  final SimulatedProcess process;
  final Chain chain;
  private final long duration;
  private final Admission admission = new Admission(this);

  long arrivedAt;
  long startedAt;
  int starts;
  boolean ended;
  boolean refused;
  boolean cancelled;

  /** Whether it started while the store was away, or ran while its process was written off. */
  boolean excused;

  Consumer<SimulatedStatement> onStart = statement -> {};

  SimulatedStatement(SimulatedProcess process, Chain chain, long duration) {
    this.process = process;
    this.chain = chain;
    this.duration = duration;
  }

  String project() {
    return chain.route().request().project();
  }

  void arrive() {
    arrivedAt = process.scheduler.clock().read();
    Decision decision = process.scheduler.admit(admission, chain, 0, Applicant.ORDINARY);
    if (decision instanceof Decision.Run) {
      granted();
    } else {
      decided(decision);
    }
  }

  void cancelIfWaiting() {
    if (admission.isWaiting()) {
      cancelled = true;
      process.scheduler.release(admission);
    }
  }

  void excuse() {
    excused = true;
  }

  void sample(long nanos) {
    admission.account().statementEnded(nanos);
  }

  void end() {
    if (!ended) {
      ended = true;
      process.running.remove(this);
      process.scheduler.release(admission);
    }
  }

  @Override
  public void granted() {
    starts++;
    startedAt = process.simulation.nanos();
    excused = process.leases.isAway() || process.isWrittenOff();
    process.running.add(this);
    process.after(duration, this::end);
    onStart.accept(this);
  }

  @Override
  public void decided(Decision decision) {
    refused |= decision instanceof Decision.Refuse || decision instanceof Decision.Reject;
  }

  @Override
  public Chain.Source waitingStatement() {
    return () -> chain;
  }
}
