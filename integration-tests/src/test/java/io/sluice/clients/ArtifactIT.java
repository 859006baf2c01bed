package io.sluice.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.SluiceDriver;
import io.sluice.testing.Cleanup;
import io.sluice.testing.Programs;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** What a user gets: the jar, and its installation from a clone. */
class ArtifactIT {
  private static final Path JAR = Artifacts.of(SluiceDriver.class);
  private static final String VERSION = System.getProperty("project.version");

  @Test
  void theJarHoldsSluiceItsRelocatedLibrariesAndTheirNotices() throws IOException {
    List<String> files = files(JAR);

    assertThat(Files.size(JAR)).isLessThan(5_000_000);
    assertThat(files.stream().filter(file -> !file.startsWith("io/sluice/")))
        .containsExactlyInAnyOrder(
            "META-INF/MANIFEST.MF",
            "META-INF/services/java.sql.Driver",
            "META-INF/LICENSE",
            "META-INF/THIRD-PARTY-NOTICES",
            "META-INF/NOTICE",
            "META-INF/FastDoubleParser-LICENSE",
            "META-INF/FastDoubleParser-ThirdParty-LICENSE",
            "META-INF/Schubfach-LICENSE");
    assertThat(files.stream().filter(file -> file.startsWith("io/sluice/")))
        .allMatch(file -> file.endsWith(".class") || file.endsWith(".sql"));
    assertThat(
            files.stream()
                .filter(file -> file.startsWith("io/sluice/shaded/"))
                .map(file -> file.split("/", -1)[3]))
        .as("the libraries that THIRD-PARTY-NOTICES names")
        .containsOnly("jackson", "jsqlparser", "hdrhistogram", "re2j");
  }

  @Test
  void theJarIsAModuleThatProvidesOneDriver() {
    ModuleDescriptor module = ModuleFinder.of(JAR).find("io.sluice").orElseThrow().descriptor();
    SluiceDriver driver = new SluiceDriver();

    assertThat(module.provides())
        .singleElement()
        .satisfies(
            service -> assertThat(service.providers()).containsExactly("io.sluice.SluiceDriver"));
    assertThat(VERSION).startsWith(driver.getMajorVersion() + "." + driver.getMinorVersion() + ".");
  }

  /** It builds what is committed, and only the driver, so it never comes back to this test. */
  @Test
  void builtFromACloneItServesANewProject() throws IOException {
    assumeTrue(Files.exists(Artifacts.PROJECT.resolve(".git")), "this is not a git checkout");
    Path folder = Files.createTempDirectory("sluice-clone");
    try (Cleanup cleanup = new Cleanup(folder, List.of("true"))) {
      Path repository = repositoryWithoutSluice(folder.resolve("repository"));
      Programs.run(folder, List.of("git", "clone", "-q", "file://" + Artifacts.PROJECT, "sluice"));
      maven(
          folder.resolve("sluice"),
          repository,
          "-Dquick -Dmaven.test.skip -Prelease -pl driver install");

      Path installed = repository.resolve("io/sluice/sluice-jdbc").resolve(VERSION);
      String name = "sluice-jdbc-" + VERSION;
      assertThat(installed.resolve(name + ".pom"))
          .content()
          .doesNotContain("<dependency>", "<parent>");
      assertThat(files(installed.resolve(name + "-sources.jar"))).contains("io/sluice/Scope.java");
      assertThat(files(installed.resolve(name + "-javadoc.jar")))
          .anyMatch(file -> file.endsWith("io/sluice/SluiceDataSource.html"))
          .noneMatch(file -> file.contains("io/sluice/internal/jdbc/"));

      Path user = Files.createDirectory(folder.resolve("user"));
      Path template = Path.of("src/test/new-project");
      Files.copy(template.resolve("pom.xml"), user.resolve("pom.xml"));
      Files.copy(template.resolve("Main.java"), user.resolve("Main.java"));
      maven(user, repository, "-Dsluice.version=" + VERSION + " exec:exec");
      assertThat(user.resolve("output.txt"))
          .content()
          .contains("answer: 42", "QUERY_REJECTED: no DDL", "jars: 2");
    }
  }

  /** Links to all that Maven has downloaded, so that only Sluice is installed afresh. */
  private static Path repositoryWithoutSluice(Path repository) throws IOException {
    Path shared = Path.of(System.getProperty("localRepository"));
    Files.createDirectories(repository.resolve("io"));
    for (Path parent : List.of(shared, shared.resolve("io"))) {
      try (Stream<Path> groups = Files.list(parent)) {
        for (Path group : groups.map(shared::relativize).toList()) {
          if (!Path.of("io", "sluice").startsWith(group)) {
            Files.createSymbolicLink(repository.resolve(group), shared.resolve(group));
          }
        }
      }
    }
    return repository;
  }

  private static void maven(Path project, Path repository, String arguments) {
    String mvn = Path.of(System.getProperty("maven.home"), "bin", "mvn").toString();
    List<String> command = new ArrayList<>(List.of("env", "MAVEN_OPTS=-XX:TieredStopAtLevel=1"));
    command.addAll(List.of(mvn, "-B", "-q", "-Dmaven.repo.local=" + repository));
    command.addAll(List.of(arguments.split(" ", -1)));
    Programs.run(project, command);
  }

  private static List<String> files(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }
}
