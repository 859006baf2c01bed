package io.sluice.internal.admin.command;

/** A command has a syntax error or an invalid value. It has changed nothing. */
public final class CommandException extends Exception {
  /** What is wrong, with the SQLState that PostgreSQL or the standard has for it. */
  public enum Kind {
    SYNTAX("42601"),
    INVALID_VALUE("22023"),
    MISSING_PARAMETER("07001"),
    NO_SUCH_STATEMENT("42704");

    private final String sqlState;

    Kind(String sqlState) {
      this.sqlState = sqlState;
    }
  }

  private final Kind kind;

  CommandException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  public String sqlState() {
    return kind.sqlState;
  }
}
