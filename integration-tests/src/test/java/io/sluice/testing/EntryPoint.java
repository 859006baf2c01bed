package io.sluice.testing;

/** The ways in which an application gets a connection through Sluice. */
public enum EntryPoint {
  URL,
  DATA_SOURCE
}
