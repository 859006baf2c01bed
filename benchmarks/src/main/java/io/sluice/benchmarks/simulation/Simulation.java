package io.sluice.benchmarks.simulation;

import io.sluice.benchmarks.simulation.Workload.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Clients that run one transaction after another through a limit, first come, first served.
 *
 * <p>The statements in the database share its speed equally. So one number, the work that each has
 * had since the start, tells when all of them end.
 */
final class Simulation {
  static final int TICKS_PER_SECOND = 10;

  /** The database's speed wanders by this share, and takes about 300 ms to change. */
  private static final double NOISE = 0.05;

  private static final double NOISE_KEPT_PER_TICK = 0.7;

  private final Scenario scenario;
  private final Limiter limiter;
  private final SplittableRandom random;
  private final SplittableRandom weather;
  private final Queue<Client> waiting = new ArrayDeque<>();
  private final Queue<Client> inDatabase = byDue();
  private final Queue<Client> pausing = byDue();

  private double now;
  private double workOfEach;
  private double noise;
  private int running;

  /** The limit in force during a tick, and the work done. */
  record Tick(int limit, double work) {}

  record Result(List<Tick> ticks) {
    double throughput(int fromSecond, int toSecond) {
      return between(fromSecond, toSecond).mapToDouble(Tick::work).sum() / (toSecond - fromSecond);
    }

    int medianLimit(int fromSecond, int toSecond) {
      int[] sorted = between(fromSecond, toSecond).mapToInt(Tick::limit).sorted().toArray();
      return sorted[sorted.length / 2];
    }

    int[] limits() {
      return ticks.stream().mapToInt(Tick::limit).toArray();
    }

    private Stream<Tick> between(int fromSecond, int toSecond) {
      return ticks.subList(fromSecond * TICKS_PER_SECOND, toSecond * TICKS_PER_SECOND).stream();
    }
  }

  private Simulation(Scenario scenario, Limiter limiter, long seed) {
    this.scenario = scenario;
    this.limiter = limiter;
    this.random = new SplittableRandom(seed);
    this.weather = random.split();
  }

  static Result run(Scenario scenario, Limiter limiter, long seed) {
    return new Simulation(scenario, limiter, seed).run();
  }

  private Result run() {
    for (int id = 0; id < scenario.clients(); id++) {
      waiting.add(new Client(id));
    }
    List<Tick> ticks = new ArrayList<>();
    for (int tick = 0; tick < scenario.seconds() * TICKS_PER_SECOND; tick++) {
      admit();
      double end = (tick + weather.nextDouble(0.9, 1.1)) / TICKS_PER_SECOND;
      ticks.add(new Tick(limiter.limit(), runUntil(end)));
      limiter.tick(nanos(now), running, waiting.size());
      double fresh = NOISE * Math.sqrt(1 - NOISE_KEPT_PER_TICK * NOISE_KEPT_PER_TICK);
      noise = NOISE_KEPT_PER_TICK * noise + fresh * weather.nextGaussian();
    }
    return new Result(ticks);
  }

  /** Returns the work done. */
  private double runUntil(double end) {
    double work = 0;
    while (now < end) {
      int inside = Math.max(1, inDatabase.size());
      double speedOfEach = scenario.capacity().speed(inside, now) * (1 + noise) / inside;
      double nextEnd = now + (firstDue(inDatabase) - workOfEach) / speedOfEach;
      double nextResume = firstDue(pausing);
      double next = Math.min(end, Math.min(nextEnd, nextResume));
      workOfEach += (next - now) * speedOfEach;
      work += (next - now) * speedOfEach * inDatabase.size();
      now = next;
      if (next == nextEnd) {
        end(inDatabase.remove());
      } else if (next == nextResume) {
        proceed(pausing.remove());
      }
      admit();
    }
    return work;
  }

  private void admit() {
    while (running < limiter.limit() && !waiting.isEmpty()) {
      Client client = waiting.remove();
      List<Step> steps = scenario.workload().transaction(client.id, now, random);
      client.steps = steps.iterator();
      limiter.admitted(client.id, nanos(now), steps.get(0).fingerprint(), ++running);
      proceed(client);
    }
  }

  private void proceed(Client client) {
    if (!client.steps.hasNext()) {
      running--;
      limiter.released(client.id, nanos(now));
      waiting.add(client);
      return;
    }
    client.step = client.steps.next();
    client.began = now;
    client.due = workOfEach + client.step.work();
    inDatabase.add(client);
  }

  private void end(Client client) {
    limiter.statementEnded(client.id, nanos(now), Math.max(1, nanos(now - client.began)), running);
    client.due = now + client.step.pause();
    pausing.add(client);
  }

  private static double firstDue(Queue<Client> clients) {
    return clients.isEmpty() ? Double.POSITIVE_INFINITY : clients.element().due;
  }

  private static Queue<Client> byDue() {
    return new PriorityQueue<>(Comparator.comparingDouble(client -> client.due));
  }

  private static long nanos(double seconds) {
    return (long) (seconds * 1e9);
  }

  private static final class Client {
    final int id;
    Iterator<Step> steps = Collections.emptyIterator();
    Step step = new Step(0, 0, 0);
    double began;

    /** In the database, the work of each at which its statement ends; in a pause, a time. */
    double due;

    Client(int id) {
      this.id = id;
    }
  }
}
