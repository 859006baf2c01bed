package io.sluice.internal.policy.match;

import static io.sluice.internal.support.Spelling.quote;

import io.sluice.Priority;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.StatementType;
import io.sluice.internal.support.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * One condition of a rule.
 *
 * @param key as the file writes it, such as {@code tag.team}
 * @param tag the name of the tag that it reads, or empty
 */
public record Condition(
    String key, Subject subject, String tag, String pattern, Expression expression) {
  /** What a condition looks at. Those that read SQL come last, cheapest first. */
  public enum Subject {
    USER("user"),
    SOURCE("source"),
    PROJECT("project"),
    PRIORITY("priority"),
    PARTITION("partition"),
    TAG("tag.NAME"),
    SESSION("session.NAME"),
    STATEMENT_TYPE("statementType"),
    SQL("sql"),
    TABLE("table");

    private final String key;

    Subject(String key) {
      this.key = key;
    }

    /** Returns the key under which a rule writes this condition. */
    public String key() {
      return key;
    }

    public boolean readsSql() {
      return compareTo(STATEMENT_TYPE) >= 0;
    }

    public boolean ignoresCase() {
      return this == PRIORITY || this == STATEMENT_TYPE || this == TABLE;
    }

    /** Returns all the values that it can have, or none if they are not a fixed few. */
    public List<String> choices() {
      return switch (this) {
        case PRIORITY ->
            Stream.of(Priority.values()).map(value -> Spelling.fold(value.name())).toList();
        case STATEMENT_TYPE -> Stream.of(StatementType.values()).map(Enum::name).toList();
        default -> List.of();
      };
    }
  }

  /**
   * Tests a condition that doesn't read SQL.
   *
   * @param request with its project filled in
   * @param projectIsUser whether that project is only the user's name, and so folds as it does
   */
  boolean holds(Request request, boolean projectIsUser) {
    boolean ofUser = subject == Subject.USER || (subject == Subject.PROJECT && projectIsUser);
    return expression.matches(
        value(request), subject.ignoresCase() || (ofUser && request.userFolds()));
  }

  boolean holds(SqlFacts sql) {
    if (subject == Subject.SQL) {
      return expression.matches(sql.sql().strip(), false);
    }
    for (String value : values(sql)) {
      if (expression.matches(value, true)) {
        return true;
      }
    }
    return false;
  }

  String whyNot(Request request) {
    return key + " " + quote(value(request)) + " doesn't match " + quote(pattern);
  }

  /** Never repeats the SQL, which may hold literals. */
  String whyNot(SqlFacts sql) {
    if (subject == Subject.SQL) {
      return "sql doesn't match " + quote(pattern);
    }
    var values = new TreeSet<>(values(sql));
    return values.isEmpty()
        ? key + " is unknown, so it doesn't match " + quote(pattern)
        : key + " " + quote(String.join(", ", values)) + " doesn't match " + quote(pattern);
  }

  private String value(Request request) {
    return switch (subject) {
      case USER -> request.user();
      case SOURCE -> request.source();
      case PROJECT -> request.project();
      case PRIORITY -> request.priority() == Priority.BATCH ? "batch" : "interactive";
      case PARTITION -> request.partition();
      case TAG, SESSION -> request.tag(tag);
      case STATEMENT_TYPE, SQL, TABLE -> throw new IllegalStateException(key + " reads SQL");
    };
  }

  private Collection<String> values(SqlFacts sql) {
    if (subject == Subject.TABLE) {
      return sql.tables();
    }
    var types = new ArrayList<String>(2);
    for (StatementType type : StatementType.values()) {
      if (sql.has(type)) {
        types.add(type.name());
      }
    }
    return types;
  }
}
