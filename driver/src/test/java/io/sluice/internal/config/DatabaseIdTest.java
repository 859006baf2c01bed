package io.sluice.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseIdTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql://h:5432/db?user=ann@corp&password=SECRET | postgresql://h:5432/db
          postgresql://a:1,[::1]:2/db                          | postgresql://a:1,[::1]:2/db
          postgresql:db?password=SECRET                        | postgresql:db
          p6spy:mysql://ann:x@SECRET@h/db                      | p6spy:mysql://h/db
          sqlserver://h\\one;password={SECRET};databaseName=db | sqlserver://h\\one/db
          oracle:thin:ann/SECRET@h:1521:sid                    | oracle:h:1521:sid
          oracle:thin:ann/SECRET@//h:1521/db                   | oracle://h:1521/db
          oracle:thin:@tcps://h/db                             | oracle:tcps://h/db
          h2:mem:db;PASSWORD=SECRET                            | h2:mem:db
          h2:tcp://h/~/db                                      | h2:tcp://h/~/db
          sqlite:C:\\my data\\a.db                             | sqlite:C:\\my data\\a.db
          sqlite::memory:                                      | sqlite::memory:
          """)
  void aRecognisedAddressIsBothNameAndKey(String url, String address) {
    assertThat(id(url)).isEqualTo(new DatabaseId("jdbc:" + address, "jdbc:" + address));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          oracle:thin:u/"SECRET;a=b"@h:1521/s          | oracle:...
          oracle:thin:u/"x@SECRET;a=b"@h:1521/s        | oracle:...
          oracle:thin:u/SECRET                         | oracle:...
          oracle:thin:u/SECRET@(DESCRIPTION=(HOST=h))  | oracle:...
          mysql://u:a/SECRET;x=y@h/d                   | mysql:...
          mysql://u:12/SECRET;x=y@h/d                  | mysql:...
          mysql://u:x@SECRET?x=y@h/d                   | mysql:...
          mysql://(host=h,password=SECRET)/d           | mysql:...
          db2://h:50000/d:password=SECRET;             | db2:...
          teradata://h/USER=u,PASSWORD=SECRET          | teradata:...
          postgresql://h/d&password=SECRET             | postgresql:...
          postgresql://h/d%3Fpassword%3DSECRET         | postgresql:...
          postgresql://u:SECRET                        | postgresql:...
          h2:tcp://u:SECRET/d                          | h2:...
          other:u:SECRET                               | other:...
          sqlserver://h;password={a;database=SECRET}   | sqlserver://h
          sqlserver://h;password={a}};database=SECRET} | sqlserver://h
          sqlserver://h;password="a;database=SECRET;"  | sqlserver://h
          sqlserver://h;database=d,password=SECRET     | sqlserver://h
          postgresql://h/d?password=a;database=SECRET  | postgresql://h/d
          """)
  void nothingThatMayBeASecretIsShown(String url, String name) {
    assertThat(id(url).name()).isEqualTo("jdbc:" + name);
  }

  @Test
  void differentDatabasesHaveDifferentKeys() {
    List<String> urls =
        List.of(
            "teradata://h/DATABASE=a",
            "teradata://h/DATABASE=b",
            "mysql://u:a;x=y@one/d",
            "mysql://u:a;x=y@two/d",
            "sqlserver://;serverName=one",
            "sqlserver://;serverName=two",
            "sqlserver://h;password={a;b};databaseName=a",
            "sqlserver://h;password={a;b};databaseName=b",
            "sqlite:/one@2/a.db",
            "sqlite:/two@2/a.db");

    assertThat(urls.stream().map(url -> id(url).key())).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          oracle:thin:ann/a@(DESCRIPTION=(HOST=h))    | oracle:thin:bob/b@(DESCRIPTION=(HOST=h))
          mysql://(host=h)/d?user=ann&password=a      | mysql://(host=h)/d?user=bob
          sqlserver://h;password={a;b};databaseName=d | sqlserver://h;databaseName=d
          """)
  void usersShareAKeyEvenWhereTheNameIsHidden(String one, String other) {
    assertThat(id(one).key()).isEqualTo(id(other).key());
  }

  @Test
  void aVeryLongUrlIsRead() {
    for (String piece : List.of("a", "a,", "a:", "/", "%", "@", ";a={")) {
      assertThat(id("h2:tcp://" + piece.repeat(200_000) + "=").name()).startsWith("jdbc:h2:");
    }
  }

  private static DatabaseId id(String url) {
    return new JdbcUrl("jdbc:" + url).database();
  }
}
