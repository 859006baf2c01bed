package io.sluice.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses HTTP requests that do not come from the dashboard's own page. A random token keeps out
 * other users of the machine, the Host check stops DNS rebinding, and the Origin check stops other
 * sites that are open in the browser.
 *
 * <p>The token is the first part of every path, because a cookie would also be sent to every other
 * local port.
 */
final class RequestGuard {
  /** Any port is accepted, since an SSH tunnel may change it. */
  private static final Pattern HOST = Pattern.compile("(127\\.0\\.0\\.1|localhost)(:\\d{1,5})?");

  private final String root;

  RequestGuard() {
    byte[] token = new byte[16];
    new SecureRandom().nextBytes(token);
    root = "/" + HexFormat.of().formatHex(token) + "/";
  }

  /** Returns the page's path. */
  String root() {
    return root;
  }

  /** Returns the response that refuses the request, or null if the request is allowed. */
  @Nullable Response refusal(HttpExchange exchange) {
    Headers headers = exchange.getRequestHeaders();
    String host = headers.getFirst("Host");
    if (host == null || !HOST.matcher(host).matches()) {
      return Response.text(403, "The dashboard answers only as 127.0.0.1 or localhost.");
    }
    String origin = headers.getFirst("Origin");
    if (origin != null && !origin.equals("http://" + host)) {
      return Response.text(403, "The dashboard answers only its own page.");
    }
    String path = exchange.getRequestURI().getRawPath();
    byte[] given = path.substring(0, Math.min(path.length(), root.length())).getBytes(UTF_8);
    return MessageDigest.isEqual(root.getBytes(UTF_8), given)
        ? null
        : Response.text(
            403, "The token is missing or wrong. Open the whole address that the command printed.");
  }
}
