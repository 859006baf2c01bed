package io.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the packages free of cycles, so that each can be read knowing only those before it. */
class PackagesTest {
  static final List<String> ORDER =
      List.of(
          "support", "sql", "policy", "flow", "limit", "queue", "session", "store", "config",
          "runtime", "admin", "jdbc");

  private static final Path API = Path.of("src/main/java/io/sluice");
  private static final Path INTERNAL = API.resolve("internal");
  private static final Pattern STRING = Pattern.compile("\"[^\"\n]*\"");
  private static final Pattern INTERNAL_USE = Pattern.compile("\\bio\\.sluice\\.internal\\.(\\w+)");
  private static final Pattern API_USE = Pattern.compile("\\bio\\.sluice\\.([A-Z]\\w+)");

  @Test
  void everyPackageHasItsPlaceAndSaysWhatItIsFor() throws IOException {
    try (Stream<Path> entries = Files.walk(API)) {
      assertThat(entries.filter(Files::isDirectory))
          .filteredOn(folder -> !folder.equals(API) && !folder.equals(INTERNAL))
          .allSatisfy(
              folder -> {
                assertThat(INTERNAL.relativize(folder).getName(0).toString()).isIn(ORDER);
                assertThat(folder.resolve("package-info.java")).content().contains("@NullMarked");
              });
    }
  }

  @ParameterizedTest
  @FieldSource("ORDER")
  void aPackageUsesOnlyThoseBeforeItAndPlainTypesOfTheApi(String name) throws IOException {
    for (Path file : sources(name)) {
      assertThat(uses(INTERNAL_USE, file))
          .as("%s", file)
          .isSubsetOf(ORDER.subList(0, ORDER.indexOf(name) + 1));
      for (String used : uses(API_USE, file)) {
        assertThat(uses(INTERNAL_USE, API.resolve(used + ".java")))
            .as("%s uses %s, which must then use no internal package", file, used)
            .isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"support", "sql", "policy", "flow", "limit", "queue", "session"})
  void theCoreKnowsNoJdbc(String name) throws IOException {
    assertThat(sources(name))
        .isNotEmpty()
        .allSatisfy(file -> assertThat(file).content().doesNotContain("import java.sql."));
  }

  @ParameterizedTest
  @CsvSource({
    "admin/command, admin\\.([A-Z]|metrics)",
    "admin/metrics, admin\\.[A-Z]",
    "jdbc/table, jdbc\\.[A-Z]"
  })
  void aSubpackageDoesNotUseThePackagesThatUseIt(String name, String forbidden) throws IOException {
    assertThat(sources(name))
        .isNotEmpty()
        .allSatisfy(
            file -> assertThat(file).content().doesNotContainPattern("internal\\." + forbidden));
  }

  private static List<Path> sources(String name) throws IOException {
    try (Stream<Path> files = Files.walk(INTERNAL.resolve(name))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private static List<String> uses(Pattern use, Path file) throws IOException {
    String code = STRING.matcher(Files.readString(file)).replaceAll("");
    return use.matcher(code).results().map(match -> match.group(1)).toList();
  }
}
