package io.sluice.internal.store;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Turns names of any length and content into numbers that all processes agree on. */
public final class NameHash {
  private NameHash() {}

  /** Never 0. The hash is a strong one, so that nobody can choose a name to share another's. */
  public static long of(String... names) {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java runtime has SHA-256", e);
    }
    for (String name : names) {
      ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + Character.BYTES * name.length());
      bytes.putInt(name.length()).asCharBuffer().put(name);
      digest.update(bytes.array());
    }
    return ByteBuffer.wrap(digest.digest()).getLong() | 1;
  }
}
