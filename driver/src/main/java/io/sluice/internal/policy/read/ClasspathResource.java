package io.sluice.internal.policy.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.internal.support.BoundedCache;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a resource on the class path. It refers to no class loader, nor to a URL, whose handler
 * might. So Sluice can keep it without keeping an undeployed application in memory.
 */
final class ClasspathResource {
  private static final Map<ClassLoader, BoundedCache<String, ClasspathResource>> BY_LOADER =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final byte[] bytes;
  private final String digest;

  private ClasspathResource(String location, byte[] bytes) {
    this.bytes = bytes;
    try {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      sha.update((location + '\n').getBytes(UTF_8));
      this.digest = HexFormat.of().formatHex(sha.digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }

  /**
   * Looks in the current thread's context loader, and then in Sluice's own. Returns null if neither
   * has the resource. One that is found is read only once for each context loader.
   */
  static @Nullable ClasspathResource find(String name) throws IOException {
    ClassLoader own =
        Objects.requireNonNullElseGet(
            ClasspathResource.class.getClassLoader(), ClassLoader::getSystemClassLoader);
    ClassLoader context =
        Objects.requireNonNullElse(Thread.currentThread().getContextClassLoader(), own);
    BoundedCache<String, ClasspathResource> cache =
        BY_LOADER.computeIfAbsent(context, unused -> new BoundedCache<>(PolicyLimits.FILE_BYTES));
    ClasspathResource resource = cache.get(name);
    if (resource == null) {
      resource = read(context, name);
      resource = resource != null ? resource : read(own, name);
      if (resource != null) {
        cache.put(name, resource, name.length() + resource.bytes.length);
      }
    }
    return resource;
  }

  /** Returns the content, which is cut one byte after the size limit of a policy. */
  byte[] bytes() {
    return bytes.clone();
  }

  /** Returns a hash of the resource's URL and content. */
  String digest() {
    return digest;
  }

  private static @Nullable ClasspathResource read(ClassLoader loader, String name)
      throws IOException {
    URL url = loader.getResource(name);
    // A loader that serves resources from memory may have no URL for them.
    try (InputStream in = url == null ? loader.getResourceAsStream(name) : openUncached(url)) {
      return in == null
          ? null
          : new ClasspathResource(String.valueOf(url), in.readNBytes(PolicyLimits.FILE_BYTES + 1));
    }
  }

  /** The JVM's cache of open jars would serve the old content after a redeploy. */
  private static InputStream openUncached(URL url) throws IOException {
    URLConnection connection = url.openConnection();
    connection.setUseCaches(false);
    return connection.getInputStream();
  }
}
