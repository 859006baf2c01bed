package io.sluice.internal.policy.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.sluice.internal.support.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/** Reads JSON into nodes that remember their lines and keep repeated keys. */
public final class Json {
  /** The cure that is offered for a policy with nothing in it. */
  public static final String EXAMPLE_HINT =
      "A small policy is"
          + " {\"queues\": {\"all\": {\"maxConcurrent\": 10}}, \"rules\": [{\"queues\": [\"all\"]}]}";

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .build();

  public enum Shape {
    OBJECT,
    ARRAY,
    /** A string, number or boolean. Like Presto, the reader goes by the text alone. */
    SCALAR,
    NULL
  }

  /** A value. The key of an array's element is the array's, so that a fault can name it. */
  public record Node(String key, int line, Shape shape, String text, List<Node> children) {}

  private final String file;
  private final JsonParser parser;
  private int values;

  private Json(String file, JsonParser parser) {
    this.file = file;
    this.parser = parser;
  }

  public static Node parse(String file, String text) throws InvalidPolicyException {
    if (text.length() > PolicyLimits.FILE_BYTES) {
      throw tooLarge(file);
    }
    try (JsonParser parser = FACTORY.createParser(withoutByteOrderMark(text))) {
      return new Json(file, parser).document();
    } catch (IOException e) {
      throw new UncheckedIOException("Reading a string can't fail", e);
    }
  }

  /** Returns a generator that writes JSON to {@code out}. */
  public static JsonGenerator generator(Writer out) throws IOException {
    return FACTORY.createGenerator(out);
  }

  static String withoutByteOrderMark(String text) {
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  static InvalidPolicyException tooLarge(String file) {
    return new InvalidPolicyException(
        file,
        0,
        "it is larger than 10 MB",
        "Check that this is the policy. One queue with ${USER} can stand for many.");
  }

  private Node document() throws IOException, InvalidPolicyException {
    try {
      if (parser.nextToken() == null) {
        throw new InvalidPolicyException(file, 1, "it is empty", EXAMPLE_HINT);
      }
      Node root = value("policy", line(), 1);
      if (parser.nextToken() != null) {
        throw fault("there is more after the policy's end", "Remove it, or the } that is early.");
      }
      return root;
    } catch (JsonProcessingException e) {
      throw syntaxFault(e);
    }
  }

  private Node value(String key, int line, int depth) throws IOException, InvalidPolicyException {
    if (++values > PolicyLimits.JSON_VALUES) {
      throw fault("it has more than " + PolicyLimits.JSON_VALUES + " values", "Make it smaller.");
    }
    JsonToken token = parser.currentToken();
    if (!token.isStructStart()) {
      Shape shape = token == JsonToken.VALUE_NULL ? Shape.NULL : Shape.SCALAR;
      return new Node(key, line, shape, parser.getText().strip(), List.of());
    }
    if (depth > PolicyLimits.NESTING) {
      throw fault(
          "it is nested more than " + PolicyLimits.NESTING + " deep",
          "Remove the extra brackets: a policy needs 4 levels.");
    }
    boolean object = token == JsonToken.START_OBJECT;
    var children = new ArrayList<Node>();
    while (!parser.nextToken().isStructEnd()) {
      int childLine = line();
      String childKey = key;
      if (object) {
        childKey = parser.currentName().strip();
        parser.nextToken();
      }
      children.add(value(childKey, childLine, depth + 1));
    }
    return new Node(key, line, object ? Shape.OBJECT : Shape.ARRAY, "", children);
  }

  /** Keeps what the parser saw, and drops its advice, which is about its own settings. */
  private InvalidPolicyException syntaxFault(JsonProcessingException e) {
    int line = (e.getLocation() == null ? parser.currentLocation() : e.getLocation()).getLineNr();
    String said = String.valueOf(e.getOriginalMessage());
    if (e instanceof JsonEOFException || said.startsWith("Unexpected end-of-input")) {
      return new InvalidPolicyException(
          file,
          line,
          "it ends too early",
          "Close each string, comment, { and [, or check that the whole file was written.");
    }
    String seen = said.replaceFirst("(?s)( \\(for |: enable |: maybe a |, from `).*", "");
    return new InvalidPolicyException(
        file, line, "this is not JSON: " + Spelling.visible(seen), syntaxCure(said));
  }

  private static String syntaxCure(String said) {
    if (said.contains("character escape")) {
      return "Write each backslash twice, as in \"etl-\\\\d+\".";
    }
    if (said.contains("code 0)")) {
      return "Save it as UTF-8.";
    }
    if (said.contains("expecting comma")) {
      return "Add the comma or closing bracket that is missing before this.";
    }
    if (said.contains("'#'")) {
      return "Start a comment with //.";
    }
    return "Check the commas and brackets here, and put keys and text in plain double quotes.";
  }

  private int line() {
    return parser.currentTokenLocation().getLineNr();
  }

  private InvalidPolicyException fault(String problem, String cure) {
    return new InvalidPolicyException(file, line(), problem, cure);
  }
}
