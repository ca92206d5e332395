package dev.silt.interop;

import static dev.silt.columnar.testing.Rows.row;
import static dev.silt.interop.Tables.batch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.Rows;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark skips files and answers MIN and MAX by Silt's statistics, here after a checkpoint. */
class SparkStatisticsTest {
    private static final BigDecimal NINES = new BigDecimal("999999999999999999");
    private static final Instant MICROS = Instant.parse("2026-03-02T04:05:06.000902Z");

    @TempDir
    static Path folder;

    @BeforeAll
    static void write() throws IOException {
        DeltaTable table = DeltaTable.create(
                        folder.toString(),
                        "infinite DOUBLE, nan DOUBLE, zero DOUBLE, nines DECIMAL(18,0), ts TIMESTAMP, text STRING,"
                                + " list ARRAY<INT>, one INT, tenth FLOAT, big LONG")
                .run();
        table.append(Rows.batch(
                table.snapshot().schema(),
                row(
                        1.0,
                        1.0,
                        -0.0,
                        NINES,
                        MICROS,
                        "z".repeat(1 << 20),
                        Arrays.asList((Object) null),
                        1,
                        0.1f,
                        Long.MAX_VALUE),
                row(
                        Double.POSITIVE_INFINITY,
                        Double.NaN,
                        -1.0,
                        NINES.negate(),
                        Instant.EPOCH,
                        "a",
                        List.of(),
                        null,
                        0.05f,
                        Long.MAX_VALUE - 1)));
        Tables.deleteLogBefore(folder, table.checkpoint());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    infinite > 5                                      | 1
                    nan > 5                                           | 1
                    zero >= 0                                         | 1
                    nines = 999999999999999999                        | 1
                    nines = -999999999999999999                       | 1
                    ts = TIMESTAMP '2026-03-02 04:05:06.000902'       | 1
                    text > 'zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz' | 1
                    list IS NOT NULL                                  | 2
                    list IS NULL                                      | 0
                    one IS NULL                                       | 1
                    one <= 1                                          | 1
                    tenth > 0.1D                                      | 1
                    big = 9223372036854775807                         | 1
                    """)
    void filtersFindTheirRows(String filter, int rows) {
        assertThat(Spark.sql("SELECT one FROM " + Spark.table(folder) + " WHERE " + filter)
                        .values())
                .hasSize(rows);
        assertThat(DeltaTable.open(folder).snapshot().scan().where(filter).count())
                .isEqualTo(rows);
    }

    @Test
    void boundsAreExact() {
        assertThat(first("min(one), max(one), min(big), max(big), min(tenth), max(tenth), count(*)"))
                .containsExactly(1, 1, Long.MAX_VALUE - 1, Long.MAX_VALUE, 0.05f, 0.1f, 2L);
        assertThat(first("min(nines), max(nines), max(ts)")).containsExactly(NINES.negate(), NINES, MICROS);
        assertThat(first("min(infinite), max(infinite)")).containsExactly(1.0, Double.POSITIVE_INFINITY);
        assertThat(first("min(nan), max(nan)")).containsExactly(1.0, Double.NaN);
    }

    @Test
    void sparkSkipsAFileOutsideTheFilter(@TempDir Path other) throws IOException {
        DeltaTable table = Tables.at(other);
        table.append(batch("id INT", row(1)));
        Path first = other.resolve(table.snapshot().files().get(0).storagePath());
        table.append(batch("id INT", row(2)));
        Files.delete(first);
        assertThat(Spark.sql("SELECT id FROM " + Spark.table(other) + " WHERE id = 2")
                        .column(0))
                .containsExactly(2);
    }

    private static List<Object> first(String aggregates) {
        return Spark.sql("SELECT " + aggregates + " FROM " + Spark.table(folder))
                .values()
                .get(0);
    }
}
