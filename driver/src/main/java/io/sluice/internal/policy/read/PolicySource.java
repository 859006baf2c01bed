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

/**
 * Where a policy comes from: a path, a {@code file:} URL, a {@code classpath:} resource or the JSON
 * itself. A source refers to no class loader, so it can outlive the application that named it.
 *
 * @param name the name that messages show
 * @param key equal for sources of the same policy. Two spellings of one path have one key. Symbolic
 *     links are left unresolved, since swapping one is a way to change the policy. Two resources
 *     have one key if their name, URL and content are the same, whichever loaders found them
 * @param path the file to watch for changes, if there is one
 */
public record PolicySource(String name, String key, Optional<Path> path, Content content) {
  private static final String CLASSPATH = "classpath:";
  private static final String FILE = "file:";
  private static final String FORMS =
      "Give a path, a file: URL, a classpath: resource or the JSON itself.";

  /** Supplies the text of a policy. */
  interface Content {
    String read() throws InvalidPolicyException;
  }

  /**
   * Interprets a value of {@code sluice.config}. A {@code classpath:} resource is resolved now,
   * with the current thread's context loader, and a file is not touched. If anything is wrong, it
   * is {@link #read} that throws.
   */
  public static PolicySource of(String setting) {
    String text = Json.withoutByteOrderMark(setting).strip();
    if (text.startsWith("{")
        || text.startsWith("[")
        || text.startsWith("/*")
        || (text.startsWith("//") && text.contains("\n"))) {
      return new PolicySource("the inline policy", setting, Optional.empty(), () -> setting);
    }
    if (hasPrefix(text, CLASSPATH)) {
      return ofResource(text.substring(CLASSPATH.length()).replaceFirst("^/+", ""));
    }
    boolean fileUrl = hasPrefix(text, FILE);
    if (text.isEmpty() || (!fileUrl && text.indexOf("://") > 1)) {
      return unusable(text);
    }
    try {
      Path path = (fileUrl ? fileUrl(text) : Path.of(text)).toAbsolutePath().normalize();
      return new PolicySource(
          path.toString(), path.toString(), Optional.of(path), () -> readFile(path));
    } catch (InvalidPathException e) {
      return unusable(text);
    }
  }

  public boolean isResource() {
    return name.startsWith(CLASSPATH);
  }

  /** Returns the policy's text as it is now. */
  public String read() throws InvalidPolicyException {
    return content.read();
  }

  @Override
  public String toString() {
    return name;
  }

  private static PolicySource ofResource(String resourceName) {
    String name = CLASSPATH + resourceName;
    try {
      ClasspathResource resource = ClasspathResource.find(resourceName);
      if (resource == null) {
        return failing(
            name,
            name,
            "there is no such resource",
            "Put it on the class path, or correct its name.");
      }
      return new PolicySource(
          name,
          resource.digest() + " " + name,
          Optional.empty(),
          () -> decode(name, resource.bytes()));
    } catch (IOException e) {
      return failing(name, name, unreadable(e), FORMS);
    }
  }

  /** The name leaves out the setting, because a URL may hold a password. */
  private static PolicySource unusable(String setting) {
    String problem = setting.isEmpty() ? "it is empty" : "it is not a local file";
    return failing("the policy's location", setting, problem, FORMS);
  }

  /** Keeps the words of the fault and no exception, whose stack trace would refer to classes. */
  private static PolicySource failing(String name, String key, String problem, String cure) {
    return new PolicySource(
        name,
        key,
        Optional.empty(),
        () -> {
          throw fault(name, problem, cure);
        });
  }

  private static String readFile(Path file) throws InvalidPolicyException {
    String name = file.toString();
    try {
      // Opening a pipe would block the caller for good.
      if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
        throw fault(
            name, "it is not a regular file", "Name the policy's file, not a directory or device.");
      }
      try (InputStream in = Files.newInputStream(file)) {
        return decode(name, in.readNBytes(PolicyLimits.FILE_BYTES + 1));
      }
    } catch (NoSuchFileException e) {
      throw fault(
          name,
          "there is no such file",
          "Create it or correct the path. A relative path starts at the working directory.");
    } catch (AccessDeniedException e) {
      throw fault(name, "this process may not read it", "Give the process's user read permission.");
    } catch (IOException e) {
      throw fault(name, unreadable(e), FORMS);
    }
  }

  private static String decode(String name, byte[] bytes) throws InvalidPolicyException {
    if (bytes.length > PolicyLimits.FILE_BYTES) {
      throw Json.tooLarge(name);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw fault(name, "it is not UTF-8 text", "Save it as UTF-8.");
    }
  }

  private static String unreadable(IOException e) {
    return "it can't be read (" + e.getMessage() + ")";
  }

  private static InvalidPolicyException fault(String name, String problem, String cure) {
    return new InvalidPolicyException(name, 0, problem, cure);
  }

  private static Path fileUrl(String url) {
    try {
      return Path.of(new URI(url));
    } catch (URISyntaxException | IllegalArgumentException e) {
      // Accept the invalid forms that people write: file:queues.json, or an unescaped space.
      String rest = url.substring(FILE.length());
      return Path.of(rest.startsWith("//") ? rest.substring(2) : rest);
    }
  }

  private static boolean hasPrefix(String text, String prefix) {
    return text.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
