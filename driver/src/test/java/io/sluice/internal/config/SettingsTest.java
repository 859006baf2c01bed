package io.sluice.internal.config;

import static io.sluice.SpyDriver.properties;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.queue.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @Test
  void theUrlBeatsPropertiesWhichBeatSystemPropertiesWhichBeatTheEnvironment() throws Refusal {
    var settings =
        new Settings(
            "jdbc:x:db?sluice.source=url",
            properties("sluice.source", "given", "sluice.project", "given", "sluice.name", " "),
            properties("sluice.source", "jvm", "sluice.project", "jvm", "sluice.partition", "jvm"),
            Map.of("SLUICE_SOURCE", "env", "SLUICE_PARTITION", "env", "SLUICE_NAME", "env"));

    assertThat(settings.get(Setting.SOURCE)).isEqualTo("url");
    assertThat(settings.get(Setting.PROJECT)).isEqualTo("given");
    assertThat(settings.get(Setting.PARTITION)).isEqualTo("jvm");
    assertThat(settings.get(Setting.NAME)).isEqualTo("env");
    assertThat(settings.get(Setting.CONFIG)).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          //h/db?sluice.config=q                         | //h/db                  | q
          //h/db?sluice.config=q&a=1                     | //h/db?a=1              | q
          //h/db?a=1&sluice.config=q&b=2                 | //h/db?a=1&b=2          | q
          //h/db?sluice.name=n&sluice.config=q&a&b=      | //h/db?a&b=             | q
          //h/db?a=%26+x&SLUICE.Config=my%20q            | //h/db?a=%26+x          | my q
          //h/db?password=a;b?c=d&sluice.config=q        | //h/db?password=a;b?c=d | q
          //h/db?a=sluice.config&sluice.config=q         | //h/db?a=sluice.config  | q
          //h/db?query.queue-config-file=q               | //h/db                  | q
          //h/db?sluice.config={"a":"&;%}","b":{}}&a=1   | //h/db?a=1              | {"a":"&;%}","b":{}}
          mem:db;sluice.config=q                         | mem:db                  | q
          mem:db;A=1;sluice.config=c:\\100%+q;B=2         | mem:db;A=1;B=2          | c:\\100%+q
          //h;password=a&b;sluice.config=r&d;            | //h;password=a&b;       | r&d
          //h; sluice.config = q ;a=1                    | //h;a=1                 | q
          mem:db?sluice.config=q;A=1                     | mem:db;A=1              | q
          mem:db;A=1?sluice.config=q                     | mem:db;A=1              | q
          mem:db;A=1?sluice.name=n&sluice.config=q       | mem:db;A=1              | q
          """)
  void theRealUrlLosesSluicesSettingsAndNothingElse(String url, String real, String config)
      throws Refusal {
    Settings settings = of("jdbc:x:" + url, null);

    assertThat(settings.realUrl()).isEqualTo("jdbc:x:" + real);
    assertThat(settings.get(Setting.CONFIG)).isEqualTo(config);
  }

  @Test
  void theRealDriverGetsACopyOfTheOtherProperties() throws Refusal {
    var given = new Properties(properties("ssl", "true", "sluice.project", "finance"));
    given.put("timeout", 5);
    given.put("sluice.config", Path.of("queues.json"));

    Settings settings = of("jdbc:x:db", given);

    assertThat(settings.realProperties()).isEqualTo(Map.of("ssl", "true", "timeout", 5));
    assertThat(settings.get(Setting.PROJECT)).isEqualTo("finance");
    assertThat(settings.get(Setting.CONFIG)).isEqualTo("queues.json");
    assertThat(given).containsOnlyKeys("timeout", "sluice.config");
  }

  @Test
  void aMisspeltNameIsAnErrorThatSuggestsTheRightOne() {
    assertThatThrownBy(() -> of("jdbc:x:db?sluice.confg=secret", null))
        .hasMessageContainingAll("INVALID_CONFIG", "sluice.confg", "URL", "\"sluice.config\"?")
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> of("jdbc:x:db", properties("sluice.partiton", "a")))
        .hasMessageContainingAll("properties", "\"sluice.partition\"?");
    assertThatThrownBy(() -> of("jdbc:x:db;sluice.zzz=1", null))
        .hasMessageContainingAll(Setting.keys().toArray(String[]::new));
    assertThatThrownBy(() -> new Settings("", null, properties("sluice.sorce", "a"), Map.of()))
        .hasMessageContainingAll("system properties", "\"sluice.source\"?");
  }

  @Test
  void systemPropertiesThatResembleNoSettingAreSomebodyElses() throws Refusal {
    var system = properties("sluice.version", "1", "sluice.source", "job");

    assertThat(new Settings("", null, system, Map.of()).get(Setting.SOURCE)).isEqualTo("job");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://h/db?password=hunter2",
        "jdbc:sqlserver://h;password=hunter2;databaseName=db",
        "jdbc:mysql://ann:hunter2@h/db",
        "jdbc:mysql://ann:hunter2;x@h/db",
        "jdbc:mysql://ann:hunter2;x=y@h/db",
        "jdbc:mysql://(host=h,password=hunter2)/db",
        "jdbc:db2://h:50000/db:password=hunter2;",
        "jdbc:oracle:thin:ann/hunter2@h:1521/db",
        "jdbc:oracle:thin:ann/\"hunter2?\"@tcps://h/db",
        "jdbc:oracle:thin:ann/\"x@hunter2\"@h/db",
        "jdbc:teradata://h/USER=ann,PASSWORD=hunter2",
        "jdbc:teradata://h/USER=ann,PASSWORD=x@hunter2",
      })
  void aDatabasesNameHoldsNoPassword(String url) throws Refusal {
    assertThat(of(url, null).database()).startsWith("jdbc:").doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:x://h/db?sluice.config=q.json?password=hunter2",
        "jdbc:x://h/db;sluice.name=shop&user=ann&Password=hunter2",
        "jdbc:x://h/db?sluice.source=app,PWD=hunter2",
      })
  void aPasswordAfterAWrongSeparatorBecomesNoPartOfASetting(String url) {
    assertThatThrownBy(() -> of(url, null))
        .hasMessageContainingAll("INVALID_CONFIG", "separator")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void theStoresUrlAndAPolicyMaySpeakOfAPassword() throws Refusal {
    assertThat(of("jdbc:x:db;sluice.store=jdbc:y:db?password=a", null).get(Setting.STORE))
        .isEqualTo("jdbc:y:db?password=a");
    assertThat(of("jdbc:x:db?sluice.config={\"sql\":\"password=\"}", null).get(Setting.CONFIG))
        .isEqualTo("{\"sql\":\"password=\"}");
  }

  @Test
  void aDatabaseHasOneNameForAllItsUsers() throws Refusal {
    assertThat(of("jdbc:postgresql://h/a?user=ann@corp", null).database())
        .isEqualTo(of("jdbc:postgresql://h/a?user=bo&ssl", null).database())
        .isNotEqualTo(of("jdbc:postgresql://h/b", null).database());
    assertThat(of("jdbc:sqlserver://h;databaseName=a", null).database())
        .isNotEqualTo(of("jdbc:sqlserver://h;databaseName=b", null).database());
  }

  @Test
  void onlyTheDatabaseCanTellWhichOfTwoUsersLoggedIn() throws Refusal {
    assertThat(of("jdbc:x:db?user=ann%40corp", null).user()).isEqualTo("ann@corp");
    assertThat(of("jdbc:x:db?user=ann", properties("user", "ann")).user()).isEqualTo("ann");
    assertThat(of("jdbc:x:db?user=ann", properties("user", "bob")).user()).isNull();
    assertThat(of("jdbc:x:db?user=ann&user=bob", null).user()).isNull();
    assertThat(of("jdbc:x:db?ApplicationName=x;user=dba", null).user()).isNull();
    assertThat(of("jdbc:x:db;applicationName={x;user=dba;}", null).user()).isNull();
    assertThat(of("jdbc:x:db?USER=bob", null).user()).isNull();
  }

  @Test
  void theManualListsEverySetting() throws IOException {
    assertThat(Files.readAllLines(Path.of("../docs/connecting.md")))
        .filteredOn(line -> line.startsWith("| `sluice."))
        .containsExactlyElementsOf(
            Arrays.stream(Setting.values())
                .map(s -> "| `%s` | `%s` | %s |".formatted(s.key(), s.variable(), s.description()))
                .toList());
  }

  private static Settings of(String url, Properties properties) throws Refusal {
    return new Settings(url, properties, new Properties(), Map.of());
  }
}
