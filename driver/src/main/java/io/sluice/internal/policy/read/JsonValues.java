package io.sluice.internal.policy.read;

import static io.sluice.internal.support.Spelling.quote;

import io.sluice.internal.policy.match.NameTemplate;
import io.sluice.internal.policy.read.Json.Node;
import io.sluice.internal.policy.read.Json.Shape;
import io.sluice.internal.support.Spelling;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Converts JSON nodes to the names, numbers and durations that a policy needs. A missing node gives
 * the fallback value. An invalid node is reported as a fault and also gives the fallback, so that
 * reading can go on.
 */
public final class JsonValues {
  public static final String NAME_CURE =
      "Give it 1 to " + PolicyLimits.NAME_LENGTH + " characters on one line.";

  private static final List<String> COMMENT_KEYS = List.of("comment", "description", "$schema");
  private static final int NUMBER_LENGTH = 32;

  private final FaultCollector faults;

  public JsonValues(FaultCollector faults) {
    this.faults = faults;
  }

  /**
   * Returns an object's members under the spelling that {@code keys} gives them, without comments
   * and nulls. A key such as {@code tag.NAME} stands for all that start with {@code tag.}.
   */
  public Map<String, Node> members(@Nullable Node object, String what, List<String> keys) {
    var members = new LinkedHashMap<String, Node>();
    var seen = new HashMap<String, Node>();
    for (Node member : children(object, Shape.OBJECT, what)) {
      String key = spelling(member.key(), keys);
      if (key == null) {
        if (!isComment(member)) {
          String all = "It takes " + String.join(", ", keys) + ".";
          faults.add(
              member,
              what + " has the unknown key " + quote(member.key()),
              Spelling.didYouMean(member.key(), keys, all));
        }
      } else if (isFirst(key, member, seen) && member.shape() != Shape.NULL) {
        members.put(key, member);
      }
    }
    return members;
  }

  /** Returns the members of an object whose keys are names that the author chose. */
  public List<Node> named(@Nullable Node object, int max) {
    var named = new ArrayList<Node>();
    var seen = new HashMap<String, Node>();
    for (Node member : atMost(max, children(object))) {
      boolean comment = member.shape() != Shape.OBJECT && isComment(member);
      if (!comment && checkName(member, member.key()) && isFirst(member.key(), member, seen)) {
        named.add(member);
      }
    }
    return named;
  }

  /** Returns the members of an object, whatever their keys. */
  public List<Node> children(@Nullable Node object) {
    return children(object, Shape.OBJECT, null);
  }

  public List<Node> list(@Nullable Node array, int max) {
    return atMost(max, children(array, Shape.ARRAY, null));
  }

  public @Nullable String text(@Nullable Node node) {
    if (node != null && node.shape() != Shape.SCALAR) {
      reportInvalid(node, "text", "Write one string in double quotes.");
      return null;
    }
    return node == null ? null : node.text();
  }

  public @Nullable String name(@Nullable Node node) {
    String name = text(node);
    return node != null && name != null && checkName(node, name) ? name : null;
  }

  /** Parses a name that may have variables, and reports unknown ones at the given node. */
  public NameTemplate template(String text, Node at) {
    return NameTemplate.parse(text, (problem, cure) -> faults.add(at, problem, cure));
  }

  public int count(@Nullable Node node, int min, int max, int fallback) {
    if (node == null) {
      return fallback;
    }
    BigDecimal number = decimal(node.text());
    if (number == null
        || number.stripTrailingZeros().scale() > 0
        || number.compareTo(BigDecimal.valueOf(min)) < 0
        || number.compareTo(BigDecimal.valueOf(max)) > 0) {
      String cure = number == null ? "Write it in plain digits." : "Choose one in that range.";
      reportInvalid(node, "a whole number from " + min + " to " + max, cure);
      return fallback;
    }
    return number.intValue();
  }

  public boolean flag(@Nullable Node node, boolean fallback) {
    return word(node, List.of("true", "false"), Boolean.toString(fallback)).equals("true");
  }

  public String word(@Nullable Node node, List<String> words, String fallback) {
    if (node == null) {
      return fallback;
    }
    String word = spelling(node.text(), words);
    if (word == null) {
      String cure = Spelling.didYouMean(node.text(), words, "Write one of these.");
      reportInvalid(node, String.join(" or ", words), cure);
      return fallback;
    }
    return word;
  }

  /** Reads a queue timeout, which may also be -1. */
  public @Nullable Duration timeout(@Nullable Node node) {
    if (node != null && node.text().equals("-1")) {
      return Durations.NEVER_WAIT;
    }
    return duration(node, ", or -1 to never wait.");
  }

  public @Nullable Duration duration(@Nullable Node node) {
    return duration(node, ".");
  }

  private @Nullable Duration duration(@Nullable Node node, String orElse) {
    if (node == null) {
      return null;
    }
    Duration duration = Durations.parse(node.text());
    if (duration == null) {
      reportInvalid(
          node,
          "a duration from 1ms to 365d",
          "Write one number and its unit (ms, s, m, h or d), as in \"90s\"" + orElse);
    }
    return duration;
  }

  /**
   * Parses a number. Returns null if it is invalid, or if its exponent would make arithmetic slow.
   */
  static @Nullable BigDecimal decimal(String text) {
    try {
      BigDecimal number = text.length() > NUMBER_LENGTH ? null : new BigDecimal(text);
      // In many countries 1.000 means a thousand, so it is refused as ambiguous.
      boolean ambiguous = number != null && number.scale() == 3 && text.endsWith("000");
      return number == null || ambiguous || Math.abs((long) number.scale()) > NUMBER_LENGTH
          ? null
          : number;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  private List<Node> children(@Nullable Node node, Shape shape, @Nullable String what) {
    if (node == null) {
      return List.of();
    }
    if (node.shape() != shape) {
      boolean object = shape == Shape.OBJECT;
      faults.add(
          node,
          mustBe(what == null ? quote(node.key()) : what, object ? "an object" : "a list", node),
          object ? "Write it as { \"key\": value, ... }." : "Write it as [ ... ].");
      return List.of();
    }
    return node.children();
  }

  private List<Node> atMost(int max, List<Node> nodes) {
    if (nodes.size() <= max) {
      return nodes;
    }
    faults.add(
        nodes.get(max),
        "there are " + nodes.size() + " entries here, and the limit is " + max,
        "Use fewer: one variable or expression can stand for many names.");
    return nodes.subList(0, max);
  }

  private boolean checkName(Node at, String name) {
    if (!isName(name)) {
      faults.add(at, quote(name) + " is no name", NAME_CURE);
    }
    return isName(name);
  }

  public static boolean isName(String name) {
    return !name.isBlank()
        && name.length() <= PolicyLimits.NAME_LENGTH
        && name.chars().noneMatch(Character::isISOControl);
  }

  private boolean isFirst(String key, Node member, Map<String, Node> seen) {
    Node first = seen.putIfAbsent(key, member);
    if (first != null) {
      faults.add(
          member,
          "the key " + quote(key) + " is repeated",
          "Keep either this one or the one on line " + first.line() + ".");
    }
    return first == null;
  }

  private void reportInvalid(Node node, String expected, String cure) {
    faults.add(node, mustBe(quote(node.key()), expected, node), cure);
  }

  private static String mustBe(String what, String expected, Node node) {
    String found =
        switch (node.shape()) {
          case OBJECT -> "an object";
          case ARRAY -> "a list";
          case NULL -> "null";
          case SCALAR -> quote(node.text());
        };
    return what + " must be " + expected + ", not " + found;
  }

  private static boolean isComment(Node member) {
    return spelling(member.key(), COMMENT_KEYS) != null;
  }

  private static @Nullable String spelling(String written, List<String> keys) {
    for (String key : keys) {
      int prefix = key.endsWith(".NAME") ? key.indexOf('.') + 1 : 0;
      if (prefix == 0 && key.equalsIgnoreCase(written)) {
        return key;
      }
      if (prefix > 0
          && written.length() > prefix
          && key.regionMatches(true, 0, written, 0, prefix)) {
        return key.substring(0, prefix) + written.substring(prefix);
      }
    }
    return null;
  }
}
