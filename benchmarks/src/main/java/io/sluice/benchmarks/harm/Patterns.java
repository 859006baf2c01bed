package io.sluice.benchmarks.harm;

import static io.sluice.benchmarks.harm.Step.SHORTEST_MILLIS;

import io.sluice.benchmarks.harm.Step.Begin;
import io.sluice.benchmarks.harm.Step.Commit;
import io.sluice.benchmarks.harm.Step.Cpu;
import io.sluice.benchmarks.harm.Step.Fetch;
import io.sluice.benchmarks.harm.Step.Lock;
import io.sluice.benchmarks.harm.Step.OnAnotherThread;
import io.sluice.benchmarks.harm.Step.OpenCursor;
import io.sluice.benchmarks.harm.Step.Sleep;
import io.sluice.benchmarks.harm.Step.Think;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * Makes the groups of one pattern, for one stretch of a workload's time.
 *
 * <p>No pattern can deadlock: a script locks at most one row, and what it waits for on another
 * thread locks none. Each is sized so that, alone on the bare driver, its clients get through their
 * script several times in the stretch.
 */
final class Patterns {
  static final List<Function<Patterns, List<Group>>> ALL =
      List.of(
          Patterns::cpuCrowd,
          Patterns::sleepers,
          Patterns::hotRows,
          Patterns::outsideLock,
          Patterns::idleTransactions,
          Patterns::cursors,
          Patterns::threadsThatWait,
          Patterns::bursts,
          Patterns::twoSpeeds,
          Patterns::changeOfSpeed,
          Patterns::newFingerprints,
          Patterns::steadyLoad);

  private static final int ROWS_OF_A_PATTERN = 512;
  private static final Pacing CLOSED_LOOP = new Pacing.ClosedLoop();

  private final SplittableRandom random;
  private final Scale scale;
  private final int cores;
  private final int number;
  private final double from;
  private final double to;

  /** The number sets this pattern's rows and fingerprints apart from the workload's others. */
  Patterns(SplittableRandom random, Scale scale, int cores, int number, double from, double to) {
    this.random = random;
    this.scale = scale;
    this.cores = cores;
    this.number = number;
    this.from = from;
    this.to = to;
  }

  List<Group> lookups() {
    var pacing = new Pacing.Steady(between(5, 200));
    return List.of(group("lookups", 20, pacing, cpu("lookup", between(SHORTEST_MILLIS, 1))));
  }

  private List<Group> cpuCrowd() {
    int clients = clients();
    return List.of(group("CPU crowd", clients, CLOSED_LOOP, cpu("report", cpuMillis(clients))));
  }

  private List<Group> sleepers() {
    var sleep = new Sleep(fingerprint("remote"), Length.of(between(2, longestMillis())));
    return List.of(group("sleepers", clients(), CLOSED_LOOP, sleep));
  }

  private List<Group> hotRows() {
    Lock lock = lock("hot", random.nextInt(1, 4));
    Cpu read = cpu("read", between(SHORTEST_MILLIS, 1));
    Step[] script =
        switch (random.nextInt(3)) {
          case 0 -> new Step[] {lock};
          case 1 -> new Step[] {new Begin(), lock, read, new Commit()};
          default -> new Step[] {new Begin(), read, lock, new Commit()};
        };
    return List.of(group("hot rows", clients(), CLOSED_LOOP, script));
  }

  /** In half of the cases, the lock's owner needs an answer from the application to go on. */
  private List<Group> outsideLock() {
    Lock lock = lock("blocked", 1);
    double heldMillis = millis() * random.nextDouble(0.1, 0.6);
    List<Step> owner = new ArrayList<>(List.of(new Begin(), lock, think(heldMillis)));
    if (random.nextBoolean()) {
      owner.add(new OnAnotherThread(cpu("callback", between(SHORTEST_MILLIS, 5))));
    }
    owner.addAll(List.of(new Commit(), think(heldMillis)));
    double ownerFrom = from + (to - from) * random.nextDouble(0.3);
    return List.of(
        new Group("outside lock", 1, true, ownerFrom, to, CLOSED_LOOP, List.copyOf(owner)),
        group("blocked writers", clients(), CLOSED_LOOP, lock, think(between(5, 200))),
        group("unrelated reads", 10, new Pacing.Steady(20), cpu("unrelated", SHORTEST_MILLIS)));
  }

  private List<Group> idleTransactions() {
    Cpu read = cpu("read", between(SHORTEST_MILLIS, 2));
    Step first = random.nextBoolean() ? read : lock("edit", ROWS_OF_A_PATTERN);
    Think think = think(between(5, millis() / 4));
    Cpu last = cpu("check", between(SHORTEST_MILLIS, 2));
    return List.of(
        group(
            "idle transactions",
            clients(),
            CLOSED_LOOP,
            new Begin(),
            first,
            think,
            last,
            new Commit()));
  }

  /** Between rows the client thinks, or runs a query of its own, or has another thread run one. */
  private List<Group> cursors() {
    int clients = clients();
    int rows = random.nextInt(2, 6);
    Length eachRow = Length.of(Math.max(SHORTEST_MILLIS, cpuMillis(clients) / rows));
    Cpu detail = cpu("detail", between(SHORTEST_MILLIS, 1));
    Step betweenRows =
        switch (random.nextInt(3)) {
          case 0 -> think(between(1, millis() / 4 / rows));
          case 1 -> detail;
          default -> new OnAnotherThread(detail);
        };
    List<Step> script = new ArrayList<>();
    script.addAll(List.of(new Begin(), new OpenCursor(fingerprint("export"), rows, eachRow)));
    for (int row = 1; row < rows; row++) {
      script.addAll(List.of(betweenRows, new Fetch()));
    }
    script.add(new Commit());
    return List.of(group("cursors", clients, CLOSED_LOOP, script.toArray(Step[]::new)));
  }

  /** In a third of the cases, the query that is waited for has the waiter's own fingerprint. */
  private List<Group> threadsThatWait() {
    int clients = clients();
    Cpu child = cpu("child", Math.min(cpuMillis(clients), 50));
    Step first =
        switch (random.nextInt(3)) {
          case 0 -> child;
          case 1 -> cpu("parent", between(SHORTEST_MILLIS, 2));
          default -> lock("parent", (int) between(4, ROWS_OF_A_PATTERN));
        };
    return List.of(
        group(
            "threads that wait",
            clients,
            CLOSED_LOOP,
            new Begin(),
            first,
            new OnAnotherThread(child),
            new Commit()));
  }

  private List<Group> bursts() {
    int clients = random.nextInt(scale.mostClients() / 4, scale.mostClients() + 1);
    double period = between(200, millis() / 3);
    Step step =
        random.nextBoolean()
            ? cpu("burst", between(SHORTEST_MILLIS, 0.8 * period * cores / clients))
            : new Sleep(
                fingerprint("burst"),
                Length.of(between(2, Math.min(0.8 * period, longestMillis()))));
    return List.of(group("bursts", clients, new Pacing.Bursts(period / 1000), step));
  }

  private List<Group> twoSpeeds() {
    int clients = clients();
    boolean computes = random.nextBoolean();
    double most = computes ? mostCpuMillis(clients) : longestMillis();
    double slow = between(Math.min(20, most), most);
    var length =
        new Length(Math.max(SHORTEST_MILLIS, slow / between(20, 1000)), slow, between(0.02, 0.5));
    Fingerprint search = fingerprint("search");
    Step step = computes ? new Cpu(search, length) : new Sleep(search, length);
    return List.of(group("two speeds", clients, CLOSED_LOOP, step));
  }

  /** One fingerprint computes for half of the time, and in the other half mostly waits. */
  private List<Group> changeOfSpeed() {
    int clients = clients();
    double middle = (from + to) / 2;
    List<Step> steps =
        List.of(
            cpu("changing", Math.max(SHORTEST_MILLIS, cpuMillis(clients) / 2)),
            new Sleep(fingerprint("changing"), Length.of(between(5, longestMillis() / 2))));
    int first = random.nextInt(2);
    List<Step> before = List.of(steps.get(first));
    List<Step> after = List.of(steps.get(1 - first));
    return List.of(
        new Group("change of speed", clients, false, from, middle, CLOSED_LOOP, before),
        new Group("change of speed", clients, false, middle, to, CLOSED_LOOP, after));
  }

  private List<Group> newFingerprints() {
    int clients = clients();
    var adHoc = new Fingerprint(fingerprint("ad_hoc").name(), true);
    Step step =
        random.nextBoolean()
            ? new Cpu(adHoc, Length.of(cpuMillis(clients)))
            : new Sleep(adHoc, Length.of(between(2, longestMillis())));
    return List.of(group("new fingerprints", clients, CLOSED_LOOP, step));
  }

  /** Arrivals that need from a third of the cores to half as much again as there is. */
  private List<Group> steadyLoad() {
    int clients = scale.mostClients();
    double shortest = Math.max(SHORTEST_MILLIS, 1.5 * cores * millis() / scale.mostSteps());
    double each = between(shortest, mostCpuMillis(clients));
    var pacing = new Pacing.Steady(random.nextDouble(0.3, 1.5) * cores * 1000 / each);
    return List.of(group("steady load", clients, pacing, cpu("request", each)));
  }

  private Group group(String name, int clients, Pacing pacing, Step... script) {
    return new Group(name, clients, false, from, to, pacing, List.of(script));
  }

  private Cpu cpu(String name, double millis) {
    return new Cpu(fingerprint(name), Length.of(millis));
  }

  private Lock lock(String name, int rows) {
    return new Lock(fingerprint(name + "_row"), number * ROWS_OF_A_PATTERN, rows);
  }

  private static Think think(double millis) {
    return new Think(Length.of(millis));
  }

  private Fingerprint fingerprint(String name) {
    return new Fingerprint(name + "_" + number, false);
  }

  /** Three groups in four are crowds, since a few clients seldom meet a limit. */
  private int clients() {
    return (int) (random.nextInt(4) == 0 ? between(1, 16) : between(16, scale.mostClients() + 1));
  }

  private double cpuMillis(int clients) {
    return between(SHORTEST_MILLIS, mostCpuMillis(clients));
  }

  private double mostCpuMillis(int clients) {
    return Math.min(longestMillis(), millis() / 5 * cores / clients);
  }

  private double longestMillis() {
    return Math.min(scale.longestMillis(), millis() / 4);
  }

  /** The length of the stretch. */
  private double millis() {
    return (to - from) * 1000;
  }

  /** Every order of magnitude between the two is as likely as any other. */
  private double between(double least, double most) {
    return least * Math.pow(Math.max(1, most / least), random.nextDouble());
  }
}
