package io.sluice.benchmarks.incidents;

/** How the author of hand-split pools would class some work. No other stack is told. */
enum Weight {
  HEAVY,
  LIGHT
}
