package io.sluice.internal.store;

/**
 * A policy as a store keeps it.
 *
 * @param version counts from 1
 * @param text the policy file
 * @param overrides the changes that lie over it, as JSON
 */
public record StoredPolicy(long version, String text, String overrides) {}
