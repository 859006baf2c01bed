package io.sluice.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.queue.PlainModel.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/**
 * Random arrivals, ends and pauses in one queue. After each step, an implementation must have
 * started the same statements as the {@link PlainModel}.
 *
 * <p>Only a first-come queue has pauses, in which the batch limit rises and batch work starves. In
 * a fair queue the clock stands still, because the model knows nothing of what time does to ties.
 */
public final class OrderScenario {
  /** The implementation under test. */
  public interface Subject {
    void submit(String id, Client client);

    void end(String id);

    /** Lets time pass, and returns the statements that have started since it was last asked. */
    List<String> pass(long millis) throws Exception;
  }

  /**
   * The long pause. All others add up to less than {@link #SHORT_PAUSES}, so no statement is ever
   * within a poll of having waited a minute, when either answer would be right.
   */
  private static final long OVER_A_MINUTE = 61_000;

  private static final long SHORT_PAUSES = 30_000;

  private final Random random;
  private final PlainModel.Queue queue;
  private final int[] weights;
  private final int batchPercent;
  private final boolean starves;
  private final List<String> live = new ArrayList<>();
  private final StringJoiner trace = new StringJoiner("\n");

  public OrderScenario(long seed) {
    // Randoms with neighbouring seeds begin alike.
    random = new Random(new SplittableRandom(seed).nextLong());
    queue = new PlainModel.Queue("q", 1 + random.nextInt(8), 1000, seed % 2 == 1);
    weights = random.ints(2 + random.nextInt(3), 1, 4).toArray();
    batchPercent = 20 + 30 * random.nextInt(3);
    starves = !queue.fair() && seed % 4 == 0;
  }

  public String policy() {
    StringJoiner projects = new StringJoiner(", ");
    for (int i = 0; i < weights.length; i++) {
      projects.add("'p%d': {'weight': %d}".formatted(i, weights[i]));
    }
    return "{'queues': {'q': {'maxConcurrent': %d, 'order': '%s'}}, 'rules': [{'queues': ['q']}], 'projects': {%s}}"
        .formatted(queue.limit(), queue.fair() ? "fair" : "fifo", projects)
        .replace('\'', '"');
  }

  /**
   * Runs the steps.
   *
   * @param settle the milliseconds that the subject needs to act on an arrival or an end
   */
  public void run(Subject subject, PlainModel model, int processes, int steps, long settle)
      throws Exception {
    long paused = 0;
    for (int step = 0; step < steps; step++) {
      String id = "s" + step;
      long pause = !queue.fair() && random.nextInt(12) == 0 ? 300 + 100 * random.nextInt(60) : 0;
      if (starves && step == steps / 2) {
        check("pause", subject, model, OVER_A_MINUTE, () -> {});
      } else if (pause > 0 && paused + pause < SHORT_PAUSES) {
        paused += pause;
        check("pause", subject, model, pause, () -> {});
      } else if (random.nextInt(2 * queue.limit() + 12) >= live.size() - 1) {
        // This keeps the queue from ever emptying, which would make the store forget its turns.
        Client client = client(processes);
        live.add(id);
        subject.submit(id, client);
        check(
            id + " " + client,
            subject,
            model,
            settle,
            () -> model.submit(id, client, List.of(queue)));
      } else {
        List<String> from =
            random.nextInt(8) == 0 ? live : live.stream().filter(model::isRunning).toList();
        String ending = from.get(random.nextInt(from.size()));
        live.remove(ending);
        subject.end(ending);
        check("end " + ending, subject, model, settle, () -> model.end(ending));
      }
    }
  }

  private Client client(int processes) {
    int project = random.nextInt(weights.length);
    return new Client(
        random.nextInt(processes),
        "p" + project,
        "t" + random.nextInt(3),
        weights[project],
        random.nextInt(100) < batchPercent);
  }

  private void check(String step, Subject subject, PlainModel model, long millis, Runnable action)
      throws Exception {
    List<String> started = subject.pass(millis);
    trace.add(step + ", " + millis + " ms -> " + started);
    model.observe(started);
    action.run();
    model.pass(millis);
    assertThat(started)
        .as(() -> "the last step of\n" + policy() + "\n" + trace + "\n")
        .containsExactlyInAnyOrderElementsOf(model.takeStarted());
  }
}
