package io.sluice.internal.policy.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicySourceTest {
  @TempDir Path directory;

  @Test
  void allSpellingsOfAFileHaveOneKey() throws Exception {
    Path file = Files.writeString(directory.resolve("my queues.json"), "é");
    for (String setting :
        List.of(
            " " + file + " ",
            directory + "/x/../my queues.json",
            file.toUri().toString(),
            "file:" + file,
            "FILE://" + file)) {
      PolicySource source = PolicySource.of(setting);
      assertThat(source.key()).isEqualTo(file.toString());
      assertThat(source.path()).contains(file);
      assertThat(source.read()).isEqualTo("é");
    }
    assertThat(PolicySource.of("file:q.json").key()).isEqualTo(PolicySource.of("./q.json").key());
  }

  @Test
  void aLinkIsFollowedOnEachRead() throws Exception {
    Path link = directory.resolve("link");
    PolicySource source = PolicySource.of(link.toString());
    for (String text : List.of("one", "two")) {
      Files.deleteIfExists(link);
      Files.createSymbolicLink(link, Files.writeString(directory.resolve(text), text));
      assertThat(source.read()).isEqualTo(text);
      assertThat(PolicySource.of(link.toString()).key()).isEqualTo(source.key());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "\n  {}", "\uFEFF{}", "// why\n{}", "/* why */ {}"})
  void jsonIsItsOwnSource(String json) throws Exception {
    PolicySource source = PolicySource.of(json);
    assertThat(source.read()).isEqualTo(json);
    assertThat(source.path()).isEmpty();
    assertThat(source.name()).isEqualTo("the inline policy");
  }

  @Test
  void aResourceComesFromTheLoaderOfTheThreadThatNamedIt() throws Exception {
    Files.writeString(directory.resolve("q.json"), "found");
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (var loader = new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
      thread.setContextClassLoader(loader);
      PolicySource source = PolicySource.of("classpath:/q.json");
      PolicySource withoutSlash = PolicySource.of("classpath:q.json");
      thread.setContextClassLoader(before);
      assertThat(source.read()).isEqualTo("found");
      assertThat(source.key()).isEqualTo(withoutSlash.key());
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void resourcesOfOneNameDifferByTheirUrlAndText() throws Exception {
    PolicySource first = deploy(jar("first.jar", "one"));
    PolicySource sameJar = deploy(directory.resolve("first.jar"));
    PolicySource otherJar = deploy(jar("second.jar", "one"));
    PolicySource redeployed = deploy(jar("first.jar", "two"));

    assertThat(sameJar.key()).isEqualTo(first.key());
    assertThat(List.of(first.key(), otherJar.key(), redeployed.key())).doesNotHaveDuplicates();
    assertThat(first.read()).isEqualTo("one");
    assertThat(redeployed.read()).isEqualTo("two");
    assertThat(redeployed.name()).isEqualTo("classpath:q.json");
  }

  @Test
  void aResourceIsReadOnceForEachLoader() throws Exception {
    Path file = Files.writeString(directory.resolve("q.json"), "found");
    try (URLClassLoader loader = loaderOf(directory)) {
      String key = resourceIn(loader).key();
      Files.delete(file);
      assertThat(resourceIn(loader).key()).isEqualTo(key);
    }
  }

  @Test
  void aSourceLetsItsLoaderBeCollected() throws Exception {
    URLClassLoader loader = loaderOf(jar("app.jar", "found"));
    PolicySource source = resourceIn(loader);
    var reference = new WeakReference<>(loader);
    loader.close();
    loader = null;

    for (int i = 0; i < 20 && !reference.refersTo(null); i++) {
      System.gc();
    }

    assertThat(reference.get()).isNull();
    assertThat(source.read()).isEqualTo("found");
  }

  private Path jar(String name, String policy) throws IOException {
    Path jar = directory.resolve(name);
    Files.deleteIfExists(jar);
    try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new ZipEntry("q.json"));
      out.write(policy.getBytes(StandardCharsets.UTF_8));
    }
    return jar;
  }

  private static PolicySource deploy(Path jar) throws IOException {
    try (URLClassLoader loader = loaderOf(jar)) {
      return resourceIn(loader);
    }
  }

  private static URLClassLoader loaderOf(Path path) throws IOException {
    return new URLClassLoader(new URL[] {path.toUri().toURL()});
  }

  private static PolicySource resourceIn(ClassLoader loader) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return PolicySource.of("classpath:q.json");
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void saysWhyItCannotBeRead() throws Exception {
    assertThat(refusal(directory.resolve("none"))).contains(directory.toString(), "no such file");
    assertThat(refusal(directory)).contains("not a regular file");
    assertThat(refusal("classpath:none.json")).contains("no such resource");
    assertThat(refusal(" ")).contains("it is empty");
    assertThat(refusal("a\0b")).contains("not a local file");
    assertThat(refusal("https://me:secret@example.invalid/q.json"))
        .contains("not a local file")
        .doesNotContain("secret");
    Path file = directory.resolve("q.json");
    assertThat(refusal(Files.writeString(file, "{}", StandardCharsets.UTF_16)))
        .contains("Save it as UTF-8");
    assertThat(refusal(Files.write(file, new byte[PolicyLimits.FILE_BYTES + 1]))).contains("10 MB");
  }

  private static String refusal(Object setting) {
    return catchThrowableOfType(
            InvalidPolicyException.class, PolicySource.of(setting.toString())::read)
        .getMessage();
  }
}
