package io.sluice.internal.policy.match;

import io.sluice.internal.support.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * A name with variables, such as <code>user.${USER}</code>. It is expanded in one pass, so a value
 * that looks like a variable stays text. As in Presto, a {@code $} that opens no variable is text.
 */
public final class NameTemplate {
  private static final String TAG = "TAG.";
  private static final List<String> VARIABLES =
      List.of("${USER}", "${SOURCE}", "${PROJECT}", "${TAG.name}");

  private enum Kind {
    TEXT,
    USER,
    SOURCE,
    PROJECT,
    TAG
  }

  private record Part(Kind kind, String text) {}

  private final String text;
  private final List<Part> parts;

  private NameTemplate(String text, List<Part> parts) {
    this.text = text;
    this.parts = parts;
  }

  /**
   * Parses a name, and passes the problem and the cure of each unknown variable to {@code onFault}.
   */
  public static NameTemplate parse(String text, BiConsumer<String, String> onFault) {
    var parts = new ArrayList<Part>();
    int done = 0;
    while (hasVariable(text, done)) {
      int open = text.indexOf("${", done);
      int close = text.indexOf('}', open);
      parts.add(new Part(Kind.TEXT, text.substring(done, open)));
      parts.add(variable(text.substring(open + 2, close).strip(), onFault));
      done = close + 1;
    }
    parts.add(new Part(Kind.TEXT, text.substring(done)));
    return new NameTemplate(text, List.copyOf(parts));
  }

  public static NameTemplate literal(String text) {
    return new NameTemplate(text, List.of(new Part(Kind.TEXT, text)));
  }

  public static boolean hasVariable(String text, int from) {
    int open = text.indexOf("${", from);
    return open >= 0 && text.indexOf('}', open) >= 0;
  }

  public String text() {
    return text;
  }

  public boolean isLiteral() {
    return parts.size() == 1;
  }

  public String expand(Request request) {
    if (isLiteral()) {
      return text;
    }
    var name = new StringBuilder();
    for (Part part : parts) {
      name.append(
          switch (part.kind()) {
            case TEXT -> part.text();
            case USER -> request.canonicalUser();
            case SOURCE -> request.source();
            case PROJECT -> request.project();
            case TAG -> request.tag(part.text());
          });
    }
    return name.toString();
  }

  void addTagNames(Set<String> names) {
    for (Part part : parts) {
      if (part.kind() == Kind.TAG) {
        names.add(part.text());
      }
    }
  }

  private static Part variable(String name, BiConsumer<String, String> onFault) {
    if (name.length() > TAG.length() && name.regionMatches(true, 0, TAG, 0, TAG.length())) {
      return new Part(Kind.TAG, name.substring(TAG.length()));
    }
    for (Kind kind : List.of(Kind.USER, Kind.SOURCE, Kind.PROJECT)) {
      if (kind.name().equalsIgnoreCase(name)) {
        return new Part(kind, "");
      }
    }
    String written = "${" + name + "}";
    String cure =
        name.equalsIgnoreCase("PARTITION")
            ? "For one instance a partition, give the queue \"partitioned\": true."
            : Spelling.didYouMean(written, VARIABLES, "Use " + String.join(", ", VARIABLES) + ".");
    onFault.accept("there is no variable " + Spelling.quote(written), cure);
    return new Part(Kind.TAG, name);
  }
}
