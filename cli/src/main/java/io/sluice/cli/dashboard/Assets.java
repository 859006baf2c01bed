package io.sluice.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Loads the dashboard's static files. A request can only pick from this fixed list. */
final class Assets {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

  private static final List<String> RESOURCES =
      List.of(
          "index.html",
          "icon.svg",
          "page.css",
          "page.js",
          "chart.js",
          "dom.js",
          "queues.js",
          "statements.js",
          UPLOT + "uPlot.esm.js",
          UPLOT + "uPlot.min.css");

  private Assets() {}

  /** Returns the response for each file, by file name. */
  static Map<String, Response> load() throws IOException {
    Map<String, Response> assets = new HashMap<>();
    for (String resource : RESOURCES) {
      try (InputStream in =
          Objects.requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
        String name = resource.substring(resource.lastIndexOf('/') + 1);
        assets.put(name, new Response(200, type(name), new String(in.readAllBytes(), UTF_8)));
      }
    }
    return assets;
  }

  private static String type(String name) {
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "html" -> "text/html";
      case "css" -> "text/css";
      case "svg" -> "image/svg+xml";
      default -> "text/javascript";
    };
  }
}
