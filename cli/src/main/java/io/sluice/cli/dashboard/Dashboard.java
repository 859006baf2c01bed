package io.sluice.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sluice.cli.live.SnapshotPoller;
import io.sluice.cli.live.Target;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The dashboard's web server. It serves the page, and its {@code state} and {@code cancel} calls.
 */
public final class Dashboard implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String FILTER = "filter=";
  private static final int ID_DIGITS = 19;

  private final ObjectMapper json = new ObjectMapper();
  private final Map<String, Response> assets = Assets.load();
  private final RequestGuard guard = new RequestGuard();
  private final AtomicReference<History> history = new AtomicReference<>(History.EMPTY);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Target target;
  private final SnapshotPoller poller;
  private final HttpServer server;

  /**
   * Starts serving.
   *
   * @param port 0 for any that is free
   */
  public Dashboard(Target target, Duration interval, int port) throws IOException, SQLException {
    this.target = target;
    try {
      server =
          HttpServer.create(new InetSocketAddress(InetAddress.getAllByName(LOOPBACK)[0], port), 0);
    } catch (BindException | IllegalArgumentException e) {
      throw new IOException(
          "can't listen on port "
              + port
              + " ("
              + e.getMessage()
              + "). Give another --port, or none.",
          e);
    }
    poller =
        new SnapshotPoller(
            target,
            interval,
            snapshot -> history.updateAndGet(past -> past.plus(Instant.now(), snapshot)));
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  /** Returns the page's address, which holds the token. */
  public String address() {
    return "http://" + LOOPBACK + ":" + server.getAddress().getPort() + guard.root();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Response refusal = guard.refusal(exchange);
      (refusal != null ? refusal : answer(exchange)).send(exchange);
    }
  }

  private Response answer(HttpExchange exchange) throws IOException {
    String name = exchange.getRequestURI().getRawPath().substring(guard.root().length());
    String method = name.equals("cancel") ? "POST" : "GET";
    if (!exchange.getRequestMethod().equals(method)) {
      exchange.getResponseHeaders().set("Allow", method);
      return Response.text(405, "Use " + method + ".");
    }
    return switch (name) {
      case "state" -> state(Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
      case "cancel" ->
          cancel(new String(exchange.getRequestBody().readNBytes(ID_DIGITS + 1), UTF_8));
      default ->
          assets.getOrDefault(
              name.isEmpty() ? "index.html" : name, Response.text(404, "There is no such page."));
    };
  }

  private Response state(String query) throws IOException {
    String filter =
        query.startsWith(FILTER) ? URLDecoder.decode(query.substring(FILTER.length()), UTF_8) : "";
    var state =
        PageState.of(
            target.name(), poller.problem(), Objects.requireNonNull(history.get()), filter);
    return new Response(200, "application/json", json.writeValueAsString(state));
  }

  private Response cancel(String id) {
    if (!id.matches("\\d{1," + ID_DIGITS + "}")) {
      return Response.text(400, "Send a statement's id.");
    }
    try {
      target.run("SLUICE CANCEL " + id);
      return Response.text(200, "Cancelled.");
    } catch (SQLException e) {
      return Response.text(409, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    poller.close();
  }
}
