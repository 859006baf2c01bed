package io.sluice.internal.policy.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a policy comes from: a path, a {@code file:} URL, {@code classpath:} or the JSON itself.
 */
public final class PolicySource {
  private static final String CLASSPATH = "classpath:";
  private static final String FILE = "file:";
  private static final String FORMS =
      "Give a path, a file: URL, a classpath: resource or the JSON itself.";

  private enum Form {
    PATH,
    RESOURCE,
    INLINE,
    UNUSABLE
  }

  private final Form form;
  private final String name;
  private final String key;
  private final @Nullable Path path;

  /** Kept from the connecting thread, since a later read may come from a background one. */
  private final @Nullable ClassLoader loader;

  private PolicySource(Form form, String name, String key, @Nullable Path path) {
    this.form = form;
    this.name = name;
    this.key = key;
    this.path = path;
    this.loader = form == Form.RESOURCE ? Thread.currentThread().getContextClassLoader() : null;
  }

  /** Touches no file and never fails: whatever is wrong, {@link #read} says. */
  public static PolicySource of(String setting) {
    String text = Json.withoutByteOrderMark(setting).strip();
    if (text.startsWith("{")
        || text.startsWith("[")
        || text.startsWith("/*")
        || (text.startsWith("//") && text.contains("\n"))) {
      return new PolicySource(Form.INLINE, "the inline policy", setting, null);
    }
    if (hasPrefix(text, CLASSPATH)) {
      int start = CLASSPATH.length();
      while (text.startsWith("/", start)) {
        start++;
      }
      String name = CLASSPATH.concat(text.substring(start));
      return new PolicySource(Form.RESOURCE, name, name, null);
    }
    boolean fileUrl = hasPrefix(text, FILE);
    if (text.isEmpty() || (!fileUrl && text.indexOf("://") > 1)) {
      // Not repeated in messages: a URL may hold a password.
      return unusable(text);
    }
    try {
      Path path = (fileUrl ? fileUrl(text) : Path.of(text)).toAbsolutePath().normalize();
      return new PolicySource(Form.PATH, path.toString(), path.toString(), path);
    } catch (InvalidPathException e) {
      return unusable(text);
    }
  }

  /** Returns what messages call it. */
  public String name() {
    return name;
  }

  /**
   * Returns a key that two spellings of one path share. Symbolic links are left unresolved, since
   * swapping one is a way to change the policy.
   */
  public String key() {
    return key;
  }

  /** Returns the file to watch for changes, if there is one. */
  public Optional<Path> path() {
    return Optional.ofNullable(path);
  }

  /** Returns the policy's text as it is now. */
  public String read() throws InvalidPolicyException {
    if (form == Form.INLINE) {
      return key;
    }
    if (form == Form.UNUSABLE) {
      throw fault(key.isEmpty() ? "it is empty" : "it is not a local file", FORMS);
    }
    try (InputStream in = path != null ? open(path) : openResource()) {
      byte[] bytes = in.readNBytes(PolicyLimits.FILE_BYTES + 1);
      if (bytes.length > PolicyLimits.FILE_BYTES) {
        throw Json.tooLarge(name);
      }
      return decode(bytes);
    } catch (NoSuchFileException e) {
      throw fault(
          "there is no such file",
          "Create it or correct the path. A relative path starts at the working directory.");
    } catch (AccessDeniedException e) {
      throw fault("this process may not read it", "Give the process's user read permission.");
    } catch (IOException e) {
      throw fault("it can't be read (" + e.getMessage() + ")", FORMS);
    }
  }

  @Override
  public String toString() {
    return name;
  }

  private InputStream open(Path file) throws IOException, InvalidPolicyException {
    // Opening a pipe would block the caller for good.
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw fault("it is not a regular file", "Name the policy's file, not a directory or device.");
    }
    return Files.newInputStream(file);
  }

  private InputStream openResource() throws InvalidPolicyException {
    String resource = key.substring(CLASSPATH.length());
    InputStream in = loader == null ? null : loader.getResourceAsStream(resource);
    if (in == null) {
      in = PolicySource.class.getResourceAsStream("/".concat(resource));
    }
    if (in == null) {
      throw fault("there is no such resource", "Put it on the class path, or correct its name.");
    }
    return in;
  }

  private String decode(byte[] bytes) throws InvalidPolicyException {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw fault("it is not UTF-8 text", "Save it as UTF-8.");
    }
  }

  private InvalidPolicyException fault(String problem, String cure) {
    return new InvalidPolicyException(name, 0, problem, cure);
  }

  private static PolicySource unusable(String setting) {
    return new PolicySource(Form.UNUSABLE, "the policy's location", setting, null);
  }

  private static Path fileUrl(String url) {
    try {
      return Path.of(new URI(url));
    } catch (URISyntaxException | IllegalArgumentException e) {
      // As people write them: file:queues.json, or with a space that is not escaped.
      String rest = url.substring(FILE.length());
      return Path.of(rest.startsWith("//") ? rest.substring(2) : rest);
    }
  }

  private static boolean hasPrefix(String text, String prefix) {
    return text.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
