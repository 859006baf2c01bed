package io.sluice.internal.jdbc.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the methods of a {@code SLUICE} statement's result that the build generates. */
class TableResultSetTest {
  private Connection connection;
  private ResultSet result;

  @BeforeEach
  void showPolicy() throws SQLException {
    connection = DriverManager.getConnection("jdbc:sluice:h2:mem:");
    result = connection.createStatement().executeQuery("SLUICE SHOW POLICY");
    result.next();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @CsvSource({
    "String, true,", "NString, true,", "BigDecimal, 1,", "Boolean, true, false", "Byte, 1, 0",
    "Short, 1, 0", "Int, 1, 0", "Long, 1, 0", "Float, 1.0, 0.0", "Double, 1.0, 0.0"
  })
  void gettersConvertValuesAndNulls(String type, String ofTrue, String ofNull) throws Exception {
    Method getter = ResultSet.class.getMethod("get" + type, String.class);

    assertThat(getter.invoke(result, "ENFORCE")).hasToString(ofTrue);
    assertThat(result.wasNull()).isFalse();
    assertThat(Objects.toString(getter.invoke(result, "fault"), null)).isEqualTo(ofNull);
    assertThat(result.wasNull()).isTrue();
  }

  @Test
  void theResultIsScrollableAndReadOnly() throws SQLException {
    result.clearWarnings();
    assertThat((Object) result.getWarnings()).isNull();
    assertThat(result.getType()).isEqualTo(ResultSet.TYPE_SCROLL_INSENSITIVE);
    assertThat(result.getConcurrency()).isEqualTo(ResultSet.CONCUR_READ_ONLY);
    assertThat(result.getMetaData().isReadOnly(1)).isTrue();
  }

  @Test
  void theMetaDataAnswersEveryQuestionAboutAColumnThatExists() throws Exception {
    ResultSetMetaData columns = result.getMetaData();
    for (Method method : ResultSetMetaData.class.getDeclaredMethods()) {
      if (method.getParameterCount() == 1) {
        assertThat(method.invoke(columns, 1)).isNotNull();
        assertThatThrownBy(() -> method.invoke(columns, 0))
            .cause()
            .hasFieldOrPropertyWithValue("SQLState", "07009");
      }
    }
  }
}
