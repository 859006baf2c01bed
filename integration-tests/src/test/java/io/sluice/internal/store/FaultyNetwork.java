package io.sluice.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** A proxy in front of a loopback port, which breaks connections on request. */
final class FaultyNetwork implements AutoCloseable {
  /** What happens to the connection that carries the next sync. */
  enum Fault {
    CUT_BEFORE_COMMIT,
    CUT_AFTER_COMMIT,
    SILENT_BEFORE_COMMIT,
    SILENT_AFTER_COMMIT
  }

  /** What only a sync that reports a claim contains. */
  private static final String REPORT = "\"held\":";

  private record Plan(Fault fault, CompletableFuture<Void> happened) {}

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicReference<Plan> plan = new AtomicReference<>();
  private volatile boolean partitioned;

  FaultyNetwork(int target) throws IOException {
    threads.execute(
        () -> {
          try {
            while (true) {
              pass(listener.accept(), target);
            }
          } catch (IOException closed) {
            threads.shutdown();
          }
        });
  }

  private void pass(Socket client, int target) throws IOException {
    try {
      new Link(client, new Socket(listener.getInetAddress(), target)).start();
    } catch (IOException serverIsDown) {
      client.close();
    }
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Returns when the fault has struck. */
  void strike(Fault fault) throws Exception {
    var next = new Plan(fault, new CompletableFuture<>());
    plan.set(next);
    next.happened().get(20, TimeUnit.SECONDS);
  }

  /** While set, every connection that carries anything goes silent for good. */
  void partition(boolean on) {
    partitioned = on;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private final class Link {
    private final Socket client;
    private final Socket server;
    private volatile Plan striking;
    private volatile boolean silent;

    Link(Socket client, Socket server) throws IOException {
      this.client = client;
      this.server = server;
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
    }

    void start() {
      threads.execute(() -> pump(client, server));
      threads.execute(() -> pump(server, client));
    }

    private void pump(Socket from, Socket to) {
      byte[] buffer = new byte[65536];
      try (from;
          to) {
        for (int n; (n = from.getInputStream().read(buffer)) > 0; ) {
          if (from == client
              && new String(buffer, 0, n, ISO_8859_1).contains(REPORT)
              && plan.get() != null) {
            striking = plan.getAndSet(null);
          }
          Plan now = striking;
          if (now != null && now.fault().name().contains(from == client ? "BEFORE" : "AFTER")) {
            now.happened().complete(null);
            if (now.fault().name().startsWith("CUT")) {
              return;
            }
            silent = true;
          }
          if (partitioned) {
            silent = true;
          }
          if (!silent) {
            to.getOutputStream().write(buffer, 0, n);
          }
        }
      } catch (IOException closed) {
        // One side has hung up, and closing both passes that on.
      }
    }
  }
}
