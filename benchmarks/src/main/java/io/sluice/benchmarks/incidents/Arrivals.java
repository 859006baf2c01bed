package io.sluice.benchmarks.incidents;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sluice.benchmarks.Timeline;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/**
 * An open loop: requests are due on a schedule, whatever became of earlier ones. A free thread
 * claims the next request and sleeps until it is due, so none has to be started or handed work at
 * that moment. Latency counts from the schedule, also if every thread was busy then.
 */
final class Arrivals {
  private final Senders senders;

  Arrivals(Senders senders) {
    this.senders = senders;
  }

  /** The requests of one schedule, while they are being sent. */
  final class Sending {
    private final Timeline timeline;
    private final Schedule schedule;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicReferenceArray<Answers.Answer> answers;

    private Sending(Timeline timeline, Schedule schedule) {
      this.timeline = timeline;
      this.schedule = schedule;
      answers = new AtomicReferenceArray<>(schedule.size());
      for (int i = 0; i < schedule.size(); i++) {
        answers.set(i, new Answers.Answer(schedule.due(i), Double.POSITIVE_INFINITY, false));
      }
    }

    /** Waits for the answers, but no longer than those seconds after the last request was due. */
    @CanIgnoreReturnValue
    Answers await(double seconds) throws InterruptedException {
      senders.await(schedule.due(schedule.size() - 1) + seconds - timeline.now());
      return new Answers(IntStream.range(0, schedule.size()).mapToObj(answers::get).toList());
    }

    private void sendInTurn(Line line) throws InterruptedException {
      for (int i = next.getAndIncrement(); i < schedule.size(); i = next.getAndIncrement()) {
        double due = schedule.due(i);
        timeline.sleepUntil(due);
        boolean answered = senders.send(line, timeline, due);
        double at = answered ? timeline.now() : Double.POSITIVE_INFINITY;
        answers.set(i, new Answers.Answer(due, at, !answered));
      }
    }
  }

  Sending start(Timeline timeline, Schedule schedule) {
    var sending = new Sending(timeline, schedule);
    senders.start(sending::sendInTurn);
    return sending;
  }
}
