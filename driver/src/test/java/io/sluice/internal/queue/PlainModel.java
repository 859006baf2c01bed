package io.sluice.internal.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Chains of first-come and fair queues, in the slowest and plainest way: one list, searched. */
final class PlainModel {
  record Queue(String name, int limit, int maxQueued, boolean fair) {}

  private static final class Statement {
    String id;
    String project;
    String partition;
    int weight;
    List<Queue> chain;
    int from;
    int taken;
    long turn;

    boolean holds(Queue queue) {
      return chain.subList(from, taken).contains(queue);
    }

    boolean waitsAt(Queue queue) {
      return from == 0 && turn > 0 && taken < chain.size() && chain.get(taken).equals(queue);
    }
  }

  private final List<Statement> statements = new ArrayList<>();
  private final Map<List<Object>, Long> served = new HashMap<>();
  private final List<String> started = new ArrayList<>();
  private long clock;

  String submit(String id, String project, String partition, int weight, List<Queue> chain) {
    for (Queue queue : chain) {
      if (count(other -> other.chain.contains(queue)) >= queue.limit + queue.maxQueued) {
        return "full";
      }
    }
    Statement statement = new Statement();
    statement.id = id;
    statement.project = project;
    statement.partition = partition;
    statement.weight = weight;
    statement.chain = chain;
    statements.add(statement);
    advance(statement);
    return started.remove(id) ? "running" : "queued";
  }

  List<String> end(String id) {
    Statement ending = statements.stream().filter(s -> s.id.equals(id)).findFirst().orElseThrow();
    ending.turn = 0;
    started.clear();
    while (ending.from < ending.taken) {
      Queue queue = ending.chain.get(ending.from++);
      statements.stream()
          .filter(other -> other.waitsAt(queue))
          .min(order(queue))
          .ifPresent(this::advance);
    }
    statements.remove(ending);
    return List.copyOf(started);
  }

  private void advance(Statement statement) {
    while (statement.taken < statement.chain.size()) {
      Queue queue = statement.chain.get(statement.taken);
      if (count(other -> other.holds(queue)) >= queue.limit) {
        statement.turn = ++clock;
        return;
      }
      statement.taken++;
      served.put(List.of(queue, statement.project), ++clock);
      served.put(List.of(queue, statement.project, statement.partition), clock);
    }
    started.add(statement.id);
  }

  private Comparator<Statement> order(Queue queue) {
    Comparator<Statement> byArrival = Comparator.comparingLong(s -> s.turn);
    if (!queue.fair) {
      return byArrival;
    }
    return Comparator.<Statement>comparingDouble(
            s -> (double) count(o -> o.holds(queue) && o.project.equals(s.project)) / s.weight)
        .thenComparing(s -> served.getOrDefault(List.of(queue, s.project), 0L))
        .thenComparing(
            s ->
                count(
                    o ->
                        o.holds(queue)
                            && o.project.equals(s.project)
                            && o.partition.equals(s.partition)))
        .thenComparing(s -> served.getOrDefault(List.of(queue, s.project, s.partition), 0L))
        .thenComparing(byArrival);
  }

  private long count(Predicate<Statement> test) {
    return statements.stream().filter(test).count();
  }
}
