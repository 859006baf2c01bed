package io.sluice.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
  private static final List<String> KNOWN =
      List.of("sluice.store", "sluice.source", "sluice.storeUser", "sql");

  @ParameterizedTest
  @CsvSource({
    "sluice.sourec, sluice.source",
    "sluice.stor, sluice.store",
    "SLUICE.STORE_USER, sluice.storeUser",
    "luice.sorce, sluice.source",
    "slq, sql",
    "sluice.timeout,",
    "x,",
    "'',"
  })
  void findsTheNearestNameIfOneIsClose(String written, String meant) {
    assertThat(Spelling.nearest(written, KNOWN)).isEqualTo(meant);
  }

  @Test
  void quotesShortlyAndWithoutEscapes() {
    assertThat(Spelling.quote("a\n\033[2J")).isEqualTo("\"a\\u000a\\u001b[2J\"");
    assertThat(Spelling.quote("x".repeat(1000))).hasSize(85).endsWith("...\"");
  }
}
