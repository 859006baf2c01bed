package io.sluice.internal.store;

import static java.util.concurrent.TimeUnit.DAYS;

import io.sluice.Priority;
import io.sluice.internal.queue.OrderScenario;
import io.sluice.internal.queue.PlainModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The store's order against the {@link PlainModel}. {@code -Dseeds=N} runs more seeds.
 *
 * <p>The model leaves out two effects of the network. A grant that crosses its process's next
 * report is void but counts as a turn, which loses one tie in about one seed of 500 (65 is one).
 * And a process that polls can be overtaken by batch work until it asks again, so all processes
 * listen.
 */
class OrderModelIT implements OrderScenario.Subject {
  private static final int PROCESSES = 3;
  private static final int STEPS = 70;

  /** The order holds only once the reuse time has passed. */
  private static final long SETTLE_MILLIS = 50;

  /** A new database for each seed would take longer than the seed. */
  private static Simulation simulation;

  private final Map<String, SimulatedStatement> statements = new HashMap<>();
  private final List<String> started = new ArrayList<>();

  @BeforeAll
  static void createStore() throws Exception {
    simulation = new Simulation(0, new OrderScenario(0).policy());
  }

  @AfterAll
  static void closeStore() throws Exception {
    simulation.close();
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 60));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyStepStartsWhatThePlainModelStarts(long seed) throws Exception {
    OrderScenario scenario = new OrderScenario(seed);
    simulation.reset(seed, scenario.policy());
    for (int i = 0; i < PROCESSES; i++) {
      simulation.start(true);
    }
    simulation.runFor(10);

    scenario.run(this, new PlainModel(PlainModel.Keeper.STORE), PROCESSES, STEPS, SETTLE_MILLIS);
  }

  @Override
  public void submit(String id, PlainModel.Client client) {
    Priority priority = client.batch() ? Priority.BATCH : Priority.INTERACTIVE;
    SimulatedStatement statement =
        simulation
            .processes
            .get(client.process())
            .submit(client.project(), client.partition(), priority, DAYS.toMillis(1));
    statement.onStart = unused -> started.add(id);
    statements.put(id, statement);
  }

  @Override
  public void end(String id) {
    SimulatedStatement statement = statements.remove(id);
    statement.process.after(0, statement::end);
  }

  @Override
  public List<String> pass(long millis) throws Exception {
    started.clear();
    simulation.runFor(millis);
    return List.copyOf(started);
  }
}
