package io.sluice.benchmarks.harm;

/** One thing that a client does. Outside a transaction, each statement commits by itself. */
sealed interface Step {
  /** The CPU time of the simplest statement, such as an update of one row. */
  double SHORTEST_MILLIS = 0.2;

  String describe();

  /** Turns auto-commit off, which sends nothing to the database. */
  record Begin() implements Step {
    @Override
    public String describe() {
      return "begin";
    }
  }

  /** Ends the transaction, with its locks and its cursor. */
  record Commit() implements Step {
    @Override
    public String describe() {
      return "commit";
    }
  }

  /** A query that computes. */
  record Cpu(Fingerprint fingerprint, Length length) implements Step {
    @Override
    public String describe() {
      return "compute %s (%s)".formatted(length.describe(), fingerprint.describe());
    }
  }

  /** A query that waits in the database without using its CPU. */
  record Sleep(Fingerprint fingerprint, Length length) implements Step {
    @Override
    public String describe() {
      return "sleep %s (%s)".formatted(length.describe(), fingerprint.describe());
    }
  }

  /** An update of one row, chosen at random from a range, which stays locked until the commit. */
  record Lock(Fingerprint fingerprint, int firstRow, int rows) implements Step {
    @Override
    public String describe() {
      String which =
          rows == 1 ? "row " + firstRow : "a row of " + firstRow + " to " + (firstRow + rows - 1);
      return "update %s (%s)".formatted(which, fingerprint.describe());
    }
  }

  /** The client is busy by itself, and keeps whatever it has open. */
  record Think(Length length) implements Step {
    @Override
    public String describe() {
      return "think " + length.describe();
    }
  }

  /** A query in a transaction that computes its first row, and leaves the others to be fetched. */
  record OpenCursor(Fingerprint fingerprint, int rows, Length eachRow) implements Step {
    @Override
    public String describe() {
      return "open a cursor on %d rows of %s each (%s)"
          .formatted(rows, eachRow.describe(), fingerprint.describe());
    }
  }

  /** Computes and reads the next row of the open cursor. */
  record Fetch() implements Step {
    @Override
    public String describe() {
      return "fetch";
    }
  }

  /**
   * Waits for a query that another thread runs on a connection of its own. That thread belongs to
   * the application even if the client is an outsider, as when a program calls the application.
   */
  record OnAnotherThread(Cpu query) implements Step {
    @Override
    public String describe() {
      return "wait for another thread to " + query.describe();
    }
  }
}
