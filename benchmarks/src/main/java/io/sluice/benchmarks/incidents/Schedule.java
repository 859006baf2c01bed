package io.sluice.benchmarks.incidents;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/** The seconds at which requests are due, in order. Every stack gets the same ones. */
final class Schedule {
  private final double[] due;

  private Schedule(double[] due) {
    this.due = due;
  }

  static Schedule at(double... seconds) {
    return new Schedule(seconds.clone());
  }

  /** Arrivals at random moments, as from independent users, at exactly that mean rate. */
  static Schedule of(double perSecond, double from, double to) {
    var random = new SplittableRandom(Double.doubleToLongBits(from + to));
    return new Schedule(
        random.doubles(Math.round(perSecond * (to - from)), from, to).sorted().toArray());
  }

  Schedule then(Schedule later) {
    return new Schedule(
        DoubleStream.concat(Arrays.stream(due), Arrays.stream(later.due)).toArray());
  }

  int size() {
    return due.length;
  }

  double due(int index) {
    return due[index];
  }
}
