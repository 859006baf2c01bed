package io.sluice.cli.demo;

import io.sluice.Sluice;
import io.sluice.cli.demo.ShopDatabase.Query;
import io.sluice.cli.live.Target;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/** Endless load from several users, which comes in waves, for {@code sluice demo --dashboard}. */
public final class MixedLoad {
  private static final String POLICY =
      """
      {
        "queues": {
          "tenant":   { "maxConcurrent": 1, "maxQueued": 9, "partitioned": true },
          "reports":  { "maxConcurrent": 3, "order": "fair" },
          "exports":  { "maxConcurrent": 1, "rate": { "limit": 1, "period": "3s" } },
          "database": { "maxConcurrent": 8 }
        },
        "rules": [
          { "user": "storefront", "queues": ["tenant", "database"] },
          { "source": ".*export", "assign": { "priority": "batch" }, "queues": ["exports", "database"] },
          { "queues": ["reports", "database"] }
        ],
        "projects": { "finance": { "weight": 2 } },
        "organization": { "admins": ["dba"] }
      }
      """;

  /** One tenant has most of the traffic. */
  private static final List<String> TENANTS =
      List.of("acme", "acme", "acme", "acme", "globex", "globex", "initech", "umbrella");

  private final ShopDatabase shop = new ShopDatabase();
  private final List<ClientThreads> clients = new ArrayList<>();

  /** Starts the load. */
  public MixedLoad() throws SQLException {
    start("storefront", "shop", "web", 12, Query.HISTORY, wave(23, 2, 2500));
    start("ann", "finance", "notebook", 8, Query.REPORT, wave(41, 200, 12_000));
    start("raj", "marketing", "dashboards", 12, Query.REPORT, wave(67, 200, 16_000));
    start("etl", "warehouse", "nightly-export", 4, Query.EXPORT, wave(53, 100, 40_000));
  }

  public Target target() throws SQLException {
    return ShopDatabase.target(POLICY);
  }

  /** Keeps the load running, and discards its timings so that they do not pile up. */
  public void runUntilInterrupted() throws InterruptedException {
    while (true) {
      Thread.sleep(1000);
      clients.forEach(ClientThreads::reset);
    }
  }

  private void start(
      String user, String project, String source, int count, Query query, LongSupplier pause)
      throws SQLException {
    shop.createUser(user);
    Properties settings = ShopDatabase.settings(POLICY);
    ClientThreads.Work work =
        () -> {
          String tenant = TENANTS.get(ThreadLocalRandom.current().nextInt(TENANTS.size()));
          try (var scope =
              Sluice.scope().project(project).source(source).partition(tenant).open()) {
            query.run(ShopDatabase.connect(user, settings));
          }
        };
    clients.add(new ClientThreads(count, pause, work));
  }

  /** Returns random pauses, whose upper bound swings between the shortest and longest time. */
  private static LongSupplier wave(int periodSeconds, int shortestMillis, int longestMillis) {
    long start = System.nanoTime();
    return () -> {
      double calm =
          (1 - Math.cos(2 * Math.PI * (System.nanoTime() - start) / 1e9 / periodSeconds)) / 2;
      double bound = shortestMillis * Math.pow((double) longestMillis / shortestMillis, calm);
      return Math.round(bound * ThreadLocalRandom.current().nextDouble());
    };
  }
}
