package io.sluice.benchmarks.incidents;

/** The stacks that the scenarios compare. */
enum StackKind {
  POOL("pool", "HikariCP of 20"),
  NO_LIMIT("no-limit", "No limit"),
  SPLIT_POOLS("split", "Hand-split pools of 2 and 18"),
  DATA_SOURCE("data-source", "SluiceDataSource over HikariCP of 20"),
  URL("url", "Sluice's URL");

  private final String argument;
  private final String title;

  StackKind(String argument, String title) {
    this.argument = argument;
    this.title = title;
  }

  /** The name on the command line and in a trace. */
  String argument() {
    return argument;
  }

  String title() {
    return title;
  }

  boolean usesSluice() {
    return this == DATA_SOURCE || this == URL;
  }

  /** The stack that is left when Sluice is taken out of this one. */
  StackKind withoutSluice() {
    return switch (this) {
      case DATA_SOURCE -> POOL;
      case URL -> NO_LIMIT;
      case POOL, NO_LIMIT, SPLIT_POOLS -> this;
    };
  }
}
