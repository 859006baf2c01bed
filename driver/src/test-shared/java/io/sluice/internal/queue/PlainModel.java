package io.sluice.internal.queue;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The rules of "Who is next" in docs/admission.md, in the slowest and plainest way: one list,
 * searched. Both the scheduler and the store's SQL are tested against it. Times are milliseconds.
 *
 * <p>The rules leave one thing open. Batch work may use the slots that interactive work has not
 * needed "in the last 3 to 6 seconds", so for a while a batch statement may start but need not. A
 * test therefore tells the model what it has {@linkplain #observe observed}, and the model follows
 * that as far as the rules allow.
 */
public final class PlainModel {
  /** Who keeps the order. The two differ only in what they know of interactive work's needs. */
  public enum Keeper {
    PROCESS,
    STORE
  }

  public record Queue(String name, int limit, int maxQueued, boolean fair) {}

  public record Client(int process, String project, String partition, int weight, boolean batch) {}

  private static final long STARVED_AFTER = 60_000;
  private static final long SHORTEST_MEMORY = 3000;
  private static final long LONGEST_MEMORY = 6000;

  /** How long the scheduler takes to look at waiting batch work again: a recheck and a tick. */
  private static final long PROCESS_LAG = 600;

  /** How long the store takes to hear that a process needs fewer slots: one heartbeat. */
  private static final long STORE_LAG = 1100;

  private static final class Statement {
    private final String id;
    private final Client client;
    private final List<Queue> chain;
    private final long arrivedAt;
    private long turn;

    // It has left the queues before `from`, and has slots from there up to `taken`.
    private int from;
    private int taken;

    Statement(String id, Client client, List<Queue> chain, long arrivedAt) {
      this.id = id;
      this.client = client;
      this.chain = chain;
      this.arrivedAt = arrivedAt;
    }

    boolean hasPlaceIn(Queue queue) {
      return chain.indexOf(queue) >= from;
    }

    boolean holds(Queue queue) {
      return hasPlaceIn(queue) && chain.indexOf(queue) < taken;
    }

    boolean waitsAt(Queue queue) {
      return turn > 0 && chain.indexOf(queue) == taken;
    }

    List<String> project() {
      return List.of(client.project);
    }

    List<String> partition() {
      return List.of(client.project, client.partition);
    }
  }

  /** A project or a partition in one queue. */
  private record Group(Queue queue, List<String> name) {}

  /** A process ran this many interactive statements in a queue, until one of them ended. */
  private record Need(Queue queue, int process, long slots, long until) {}

  private final Keeper keeper;
  private final List<Statement> statements = new ArrayList<>();
  private final Map<Group, Long> served = new HashMap<>();
  private final List<Need> needs = new ArrayList<>();
  private final List<String> started = new ArrayList<>();
  private List<String> observed = List.of();
  private long turns;
  private long now;

  public PlainModel(Keeper keeper) {
    this.keeper = keeper;
  }

  /** Names the statements that the implementation started in the step that the model takes next. */
  public void observe(List<String> starts) {
    observed = starts;
  }

  /** Returns {@code running}, {@code queued} or {@code full}. */
  public String submit(String id, Client client, List<Queue> chain) {
    if (observed.indexOf(id) != 0) {
      // Batch work whose time has come may be noticed only now, and then starts first.
      chain.forEach(queue -> dispatch(queue, now));
    }
    Statement statement = new Statement(id, client, chain, now);
    if (!chain.stream().allMatch(queue -> hasPlaceFor(statement, queue))) {
      return "full";
    }
    statements.add(statement);
    advance(statement);
    return isRunning(id) ? "running" : "queued";
  }

  /** Ends a statement, running or waiting. */
  public void end(String id) {
    Statement ending = find(id);
    ending.turn = 0;
    for (Queue queue : ending.chain) {
      int process = ending.client.process;
      needs.add(new Need(queue, process, interactive(queue, process), now));
      ending.from++;
      dispatch(queue, now);
    }
    statements.remove(ending);
  }

  public void pass(long millis) {
    long since = now;
    now += millis;
    for (Queue queue : statements.stream().flatMap(s -> s.chain.stream()).distinct().toList()) {
      dispatch(queue, since);
    }
  }

  /** Returns the statements that have started since this was last asked, in order. */
  public List<String> takeStarted() {
    List<String> taken = List.copyOf(started);
    started.clear();
    return taken;
  }

  public boolean isRunning(String id) {
    Statement statement = find(id);
    return statement.taken == statement.chain.size();
  }

  /** A queue that takes no waiters also refuses batch work that its batch limit would hold back. */
  private boolean hasPlaceFor(Statement statement, Queue queue) {
    return count(s -> s.hasPlaceIn(queue)) < (long) queue.limit + queue.maxQueued
        && (queue.maxQueued > 0
            || !statement.client.batch
            || batchLimitAllows(statement, queue, needed(queue, now - LONGEST_MEMORY)));
  }

  private void advance(Statement statement) {
    if (statement.taken == statement.chain.size()) {
      started.add(statement.id);
    } else {
      statement.turn = ++turns;
      dispatch(statement.chain.get(statement.taken), now);
    }
  }

  /** Gives out free slots one by one, as it could have happened between that time and now. */
  private void dispatch(Queue queue, long since) {
    while (count(s -> s.holds(queue)) < queue.limit) {
      long memory = LONGEST_MEMORY + (keeper == Keeper.STORE ? STORE_LAG : PROCESS_LAG);
      Optional<Statement> next =
          LongStream.rangeClosed(
                  needed(queue, now - SHORTEST_MEMORY), needed(queue, since - memory))
              .boxed()
              .flatMap(needed -> next(queue, needed).stream())
              .filter(s -> observed.contains(s.id))
              .findFirst()
              .or(() -> next(queue, needed(queue, now - memory)));
      if (next.isEmpty()) {
        return;
      }
      Statement winner = next.get();
      winner.taken++;
      served.put(new Group(queue, winner.project()), ++turns);
      served.put(new Group(queue, winner.partition()), turns);
      advance(winner);
    }
  }

  /** Returns who gets a free slot, if interactive work has needed so many slots lately. */
  private Optional<Statement> next(Queue queue, long needed) {
    return waiters(queue)
        .filter(s -> s.client.batch && now - s.arrivedAt >= STARVED_AFTER)
        .findFirst()
        .filter(s -> count(o -> o.holds(queue) && o.client.batch) == 0)
        .or(() -> waiters(queue).filter(s -> !s.client.batch).min(order(queue)))
        .or(() -> waiters(queue).filter(s -> batchLimitAllows(s, queue, needed)).min(order(queue)));
  }

  private boolean batchLimitAllows(Statement statement, Queue queue, long needed) {
    Predicate<Statement> runsBatch = s -> s.holds(queue) && s.client.batch;
    long ofAll = count(runsBatch);
    long ofProject = count(runsBatch.and(s -> s.project().equals(statement.project())));
    if (queue.limit > 1 && ofAll + 1 >= queue.limit) {
      return false;
    }
    Map<String, Integer> weights = new HashMap<>();
    statements.stream()
        .filter(s -> s.client.batch && s.hasPlaceIn(queue))
        .forEach(s -> weights.put(s.client.project, s.client.weight));
    long spare = queue.limit - needed;
    double part =
        (double) spare
            * statement.client.weight
            / weights.values().stream().reduce(0, Integer::sum);
    return ofProject == 0 || (ofAll < spare && ofProject < part);
  }

  /**
   * Returns the most slots that interactive work has needed since a time. The store does not know
   * that number. It adds up the most that each process has needed, and only for the processes that
   * have a statement in the queue now.
   */
  private long needed(Queue queue, long since) {
    Map<Integer, Long> peaks = new HashMap<>();
    for (Statement statement : statements) {
      if (statement.hasPlaceIn(queue) || keeper == Keeper.PROCESS) {
        peaks.computeIfAbsent(statement.client.process, process -> interactive(queue, process));
      }
    }
    for (Need need : needs) {
      if (need.until >= since && need.queue.equals(queue)) {
        peaks.computeIfPresent(need.process, (process, peak) -> Math.max(peak, need.slots));
      }
    }
    return peaks.values().stream().reduce(0L, Long::sum);
  }

  private long interactive(Queue queue, int process) {
    return count(s -> s.holds(queue) && !s.client.batch && s.client.process == process);
  }

  private Comparator<Statement> order(Queue queue) {
    Comparator<Statement> byArrival = comparingLong(s -> s.turn);
    if (!queue.fair) {
      return byArrival;
    }
    return fairly(queue, Statement::project, s -> s.client.weight)
        .thenComparing(fairly(queue, Statement::partition, s -> 1))
        .thenComparing(byArrival);
  }

  private Comparator<Statement> fairly(
      Queue queue, Function<Statement, List<String>> group, Function<Statement, Integer> weight) {
    Comparator<Statement> byRunning =
        comparingDouble(
            s ->
                (double) count(o -> o.holds(queue) && group.apply(o).equals(group.apply(s)))
                    / weight.apply(s));
    return byRunning.thenComparingLong(
        s -> served.getOrDefault(new Group(queue, group.apply(s)), 0L));
  }

  /** Returns a queue's waiters, oldest first. */
  private Stream<Statement> waiters(Queue queue) {
    return statements.stream().filter(s -> s.waitsAt(queue));
  }

  private Statement find(String id) {
    return statements.stream().filter(s -> s.id.equals(id)).findFirst().orElseThrow();
  }

  private long count(Predicate<Statement> test) {
    return statements.stream().filter(test).count();
  }
}
