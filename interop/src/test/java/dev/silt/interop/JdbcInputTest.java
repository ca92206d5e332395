package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.jdbc.JdbcInput;
import dev.silt.table.DeltaTable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The results of two drivers. The JVM's zone is not UTC. */
class JdbcInputTest {
    private static final String H2 = "jdbc:h2:mem:;DATABASE_TO_LOWER=TRUE;LAZY_QUERY_EXECUTION=TRUE";

    @TempDir
    Path folder;

    private void append(String url, String query) throws SQLException {
        try (Connection database = DriverManager.getConnection(url);
                Statement statement = database.createStatement()) {
            Tables.at(folder).append(JdbcInput.of(statement.executeQuery(query)));
        }
    }

    private String rows() {
        return Tables.rows(Tables.at(folder).snapshot()).toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            both   | TRUE                                                | BOOLEAN         | true
            both   | CAST(-1 AS TINYINT)                                 | TINYINT         | -1
            both   | CAST(0.1 AS REAL)                                   | FLOAT           | 0.1
            both   | CAST(1.5 AS DECIMAL(30,2))                          | DECIMAL(30,2)   | 1.50
            both   | DATE '1500-03-01'                                   | DATE            | 1500-03-01
            both   | TIME '09:30:00'                                     | STRING          | 09:30:00
            both   | TIMESTAMP '2024-01-31 09:30:00.5'                   | TIMESTAMP_NTZ   | 2024-01-31T09:30:00.500
            both   | TIMESTAMP WITH TIME ZONE '2024-01-31 09:30:00+01:00' | TIMESTAMP      | 2024-01-31T08:30:00Z
            both   | CAST('00000000-0000-0001-0000-000000000002' AS UUID) | STRING         | 00000000-0000-0001-0000-000000000002
            both   | ARRAY[ARRAY[1, NULL]]                               | ARRAY<ARRAY<INT>> | [[1, null]]
            both   | ARRAY[TIMESTAMP '2024-01-31 09:30:00']              | ARRAY<TIMESTAMP_NTZ> | [2024-01-31T09:30]
            h2     | CAST(1.5 AS DECIMAL(100,50))                        | DECIMAL(38,18)  | 1.500000000000000000
            h2     | CAST('text' AS CLOB)                                | STRING          | text
            h2     | CAST(X'01' AS BLOB)                                 | BINARY          | 0x01
            h2     | JSON '[1]'                                          | STRING          | [1]
            duckdb | CAST('a' AS BLOB)                                   | BINARY          | 0x61
            duckdb | CAST(4294967295 AS UINTEGER)                        | BIGINT          | 4294967295
            duckdb | CAST(18446744073709551615 AS UBIGINT)               | DECIMAL(38,0)   | 18446744073709551615
            duckdb | INTERVAL 2 DAYS                                     | STRING          | 2 days
            """)
    void eachTypeHasItsColumn(String driver, String value, String type, String stored) throws SQLException {
        List<String> urls = driver.equals("both")
                ? List.of(H2, "jdbc:duckdb:")
                : List.of(driver.equals("h2") ? H2 : "jdbc:duckdb:");
        Path root = folder;
        for (String url : urls) {
            folder = root.resolve("t" + urls.indexOf(url));
            append(url, "SELECT " + value + " AS v");
            assertThat(TypeNames.sql(Tables.at(folder).snapshot().schema().at(0).getDataType()))
                    .as(url)
                    .isEqualTo(type);
            assertThat(rows()).as(url).isEqualTo("[{v=" + stored + "}]");
        }
    }

    @Test
    void columnsAreFittedToTheTable() throws SQLException {
        DeltaTable.create(folder.toString(), "order_id BIGINT, at TIMESTAMP, sizes ARRAY<BIGINT>, other STRING")
                .run();
        append(
                H2,
                "SELECT 1 AS \"ORDERID\", TIMESTAMP '2024-01-31 09:30:00' AS at, ARRAY[2] AS sizes, NULL AS nothing");
        append(H2, "SELECT 1 AS order_id, ARRAY[2] AS sizes WHERE FALSE");
        assertThat(rows()).isEqualTo("[{order_id=1, at=2024-01-31T09:30:00Z, sizes=[2], other=null}]");
    }

    @Test
    void aFailureOfTheQueryCommitsNothing() {
        assertThatThrownBy(() -> append(H2, "SELECT 1 / (5000 - n) AS v FROM SYSTEM_RANGE(1, 6000) AS t(n)"))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("row 5000")
                .hasCauseInstanceOf(SQLException.class);
        assertThatThrownBy(() -> append(H2, "SELECT 1 AS a, 2 AS A")).hasMessageContaining("Rename one with AS");
        assertThat(Tables.at(folder).exists()).isFalse();
    }
}
