package io.sluice.benchmarks.harm;

/**
 * What tells a statement's SQL from that of others.
 *
 * @param name a word that can stand in SQL as an alias
 * @param newEachTime whether every execution extends the name to one that was never seen
 */
record Fingerprint(String name, boolean newEachTime) {
  String describe() {
    return newEachTime ? "new SQL each time" : name;
  }
}
