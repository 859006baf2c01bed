package io.sluice.benchmarks.incidents;

import java.util.List;
import java.util.function.Predicate;

/** What became of some scheduled requests. */
record Answers(List<Answer> all) {
  /**
   * What became of one request.
   *
   * @param answered the second of the answer, which is infinite if the request failed or still
   *     waits
   */
  record Answer(double due, double answered, boolean failed) {
    double millis() {
      return (answered - due) * 1000;
    }
  }

  Answers dueBetween(double from, double to) {
    return where(answer -> answer.due() >= from && answer.due() < to);
  }

  Answers answeredBetween(double from, double to) {
    return where(answer -> answer.answered() >= from && answer.answered() < to);
  }

  Answers within(double millis) {
    return where(answer -> answer.millis() <= millis);
  }

  Answers failed() {
    return where(Answer::failed);
  }

  int count() {
    return all.size();
  }

  double percentWithin(double millis) {
    return 100.0 * within(millis).count() / count();
  }

  double percentileMillis(double percentile) {
    double[] sorted = all.stream().mapToDouble(Answer::millis).sorted().toArray();
    return sorted[(int) Math.ceil(sorted.length * percentile / 100) - 1];
  }

  private Answers where(Predicate<Answer> condition) {
    return new Answers(all.stream().filter(condition).toList());
  }
}
