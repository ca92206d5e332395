package dev.silt.table.schema;

import static dev.silt.columnar.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FittedSourceTest {
    private static Batch fit(Batch batch, StructType table, String... partitions) {
        TableMetadata metadata = TableMetadata.create(table, List.of(partitions), Map.of(), 0);
        try (BatchSource source = new FittedSource(BatchSource.of(batch.schema(), List.of(batch)), metadata)) {
            return source.next();
        }
    }

    private static Object fit(String from, Object value, String to) {
        return fit(Rows.batch(Sql.schema("c " + from), row(value)), Sql.schema("c " + to))
                .column(0)
                .get(0);
    }

    private static Batch column(Vector vector) {
        return Batch.of(new StructType().add("c", vector.type()), vector);
    }

    @Test
    void randomBatchesOfTheTablesSchemaStayTheSame() {
        for (long seed = 0; seed < 200; seed++) {
            RandomData data = new RandomData(seed);
            Batch batch = data.batch(data.schema(3), 70);
            Batch fitted = fit(batch, batch.schema());
            assertThat(fitted.schema()).isEqualTo(batch.schema());
            assertThat(Rows.of(fitted)).as("seed %d", seed).isEqualTo(Rows.of(batch));
        }
    }

    @Test
    void aRepeatedKeyIsFoundInALargeMap() {
        Map<Object, Integer> map = new LinkedHashMap<>();
        for (byte i = 0; i < 40; i++) {
            map.put(new byte[] {i}, 0);
        }
        assertThat((Map<?, ?>) fit("MAP<BINARY, INT>", map, "MAP<BINARY, BIGINT>"))
                .hasSize(40);
        map.put(new byte[] {7}, 0);
        assertThatThrownBy(() -> fit("MAP<BINARY, INT>", map, "MAP<BINARY, BIGINT>"))
                .hasMessageContainingAll("the map has the key", "twice");
    }

    @Test
    void columnsMatchByNameAtAnyDepthWithoutACopy() {
        Batch batch = Rows.batch(
                Sql.schema("P ARRAY<STRUCT<Y: INT, x: INT>>, ID INT"), row(List.of(Map.of("Y", 2, "x", 1)), 7));

        Batch fitted = fit(batch, Sql.schema("id BIGINT, p ARRAY<STRUCT<x: INT, y: BIGINT, z: INT>>, note STRING"));

        assertThat(fitted.row(0)).hasToString("{id=7, p=[{x=1, y=2, z=null}], note=null}");
        assertThat(((LongVector) fitted.column("id")).values()).isSameAs(((LongVector) batch.column("ID")).values());
    }

    @Test
    void valuesAreConvertedWhereTheyStayTheSame() {
        assertThat(fit("BIGINT", 5L, "TINYINT")).isEqualTo((byte) 5);
        assertThat(fit("BIGINT", 1L << 53, "DOUBLE")).isEqualTo(0x1p53);
        assertThat(fit("DOUBLE", 0.5, "FLOAT")).isEqualTo(0.5f);
        assertThat(fit("DOUBLE", 3.0, "INT")).isEqualTo(3);
        assertThat(fit("INT", 3, "DECIMAL(30,2)")).isEqualTo(new BigDecimal("3.00"));
        assertThat(fit("DECIMAL(9,3)", new BigDecimal("1.200"), "DECIMAL(2,1)")).isEqualTo(new BigDecimal("1.2"));
        assertThat(fit("BINARY", new byte[] {'a'}, "STRING")).isEqualTo("a");
        assertThat(fit("STRING", null, "STRUCT<x: INT>")).isNull();
    }

    @Test
    void valuesThatWouldChangeAreRefused() {
        assertThatThrownBy(() -> fit("BIGINT", 128L, "TINYINT"))
                .hasMessage("row 1, column \"c\": 128 does not fit a TINYINT exactly.");
        assertThatThrownBy(() -> fit("STRING", "5", "INT"))
                .hasMessage("row 1, column \"c\": \"5\" is a STRING, but the table has an INT.");
        for (Object[] bad : List.of(
                row("BIGINT", (1L << 53) + 1, "DOUBLE"),
                row("BIGINT", Long.MAX_VALUE, "DOUBLE"),
                row("INT", (1 << 24) + 1, "FLOAT"),
                row("DOUBLE", 0.1, "FLOAT"),
                row("DOUBLE", 0.5, "INT"),
                row("DOUBLE", Double.NaN, "DECIMAL(9,2)"),
                row("DECIMAL(9,2)", new BigDecimal("10.00"), "DECIMAL(3,2)"),
                row("DECIMAL(9,2)", new BigDecimal("1.25"), "DECIMAL(9,1)"),
                row("BINARY", new byte[] {-1}, "STRING"),
                row("TIMESTAMP", Instant.EPOCH, "DATE"),
                row("ARRAY<INT>", List.of(1), "INT"))) {
            assertThatThrownBy(() -> fit((String) bad[0], bad[1], (String) bad[2]), Arrays.toString(bad))
                    .isInstanceOf(BadRowException.class);
        }
    }

    @Test
    void anExtraOrMissingColumnIsNamedWithItsRemedy() {
        assertThatThrownBy(() -> fit("STRUCT<x: INT, y: INT>", null, "STRUCT<x: INT>"))
                .hasMessageContainingAll("\"c.y\"", "mergeSchema");
        assertThatThrownBy(() -> fit("INT", 1, "INT, id INT NOT NULL"))
                .hasMessageContaining("lacks the column \"id\", which is NOT NULL");
    }

    @Test
    void notNullHoldsAtAnyDepthButNotInsideNulls() {
        StructType strict =
                new StructType().add("c", new ArrayType(new StructType().add("x", IntegerType.INTEGER, false), true));
        StructType loose = Sql.schema("c ARRAY<STRUCT<x: INT>>");
        Object[] fine = row(Arrays.asList(null, Map.of("x", 1)));

        assertThat(fit(Rows.batch(loose, fine), strict).size()).isEqualTo(1);
        assertThatThrownBy(() -> fit(Rows.batch(loose, fine, row(List.of(Map.of()))), strict))
                .hasMessage("row 2, column \"c.x\": null is not allowed, since the table says NOT NULL.");
    }

    @Test
    void anEmptyPartitionValueIsNull() {
        Batch batch = Rows.batch(Sql.schema("p STRING, v STRING"), row("", ""));
        assertThat(fit(batch, batch.schema(), "p").row(0))
                .containsEntry("p", null)
                .containsEntry("v", "");
        assertThatThrownBy(() -> fit(batch, Sql.schema("p STRING NOT NULL, v STRING"), "p"))
                .hasMessageContaining("NOT NULL");
    }

    @Test
    void aCallersArraysCannotHoldWhatTheirTypeCannot() {
        byte[] tooWide = new byte[16];
        tooWide[0] = 0x7F;
        for (Vector bad : List.of(
                LongVector.of(IntegerType.INTEGER, new long[] {0, 1L << 31}),
                LongVector.of(BooleanType.BOOLEAN, new long[] {0, 2}),
                LongVector.of(DateType.DATE, new long[] {0, Long.MIN_VALUE}),
                LongVector.of(new DecimalType(2, 0), new long[] {99, -100}),
                new BytesVector(new DecimalType(38, 0), 2, new int[] {0, 0, 16}, tooWide, new long[] {2}),
                new BytesVector(
                        StringType.STRING, 3, new int[] {0, 0, 1, 2}, "é".getBytes(StandardCharsets.UTF_8), null))) {
            assertThatThrownBy(() -> fit(column(bad), column(bad).schema()))
                    .hasMessageStartingWith("row 2, column \"c\"");
            Batch masked = column(bad.masked(new long[] {1}));
            assertThat(fit(masked, masked.schema()).size()).isEqualTo(bad.size());
        }
    }

    @Test
    void utf8IsJudgedAsTheJdkJudgesIt() {
        int[] edges = {
            0, 'a', 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF4, 0xF5
        };
        Random random = new Random(1);
        for (int i = 0; i < 100_000; i++) {
            byte[] bytes = new byte[random.nextInt(12) + 4];
            for (int at = bytes.length - 1 - random.nextInt(4); at < bytes.length; at++) {
                bytes[at] = (byte) edges[random.nextInt(edges.length)];
            }
            boolean valid =
                    Arrays.equals(new String(bytes, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8), bytes);
            assertThat(Utf8.isValid(bytes, 0, bytes.length)).isEqualTo(valid);
        }
    }

    @Test
    void aGeneratedColumnIsComputedWhenAbsentAndCheckedWhenPresent() {
        StructType table = GeneratedColumns.define(Sql.schema("ts TIMESTAMP"), "dt", Sql.expression("date(ts)"));
        Instant late = Instant.parse("2026-01-31T23:59:59Z");
        LocalDate day = LocalDate.of(2026, 1, 31);

        assertThat(table.get("dt").getMetadata().getString("delta.generationExpression"))
                .isEqualTo("CAST(ts AS DATE)");
        assertThat(fit(Rows.batch(Sql.schema("ts TIMESTAMP"), row(late)), table).row(0))
                .containsEntry("dt", day);
        assertThatThrownBy(() ->
                        fit(Rows.batch(table, row(late, day), row(null, null), row(late, day.plusDays(1))), table))
                .hasMessageStartingWith(
                        "row 3, column \"dt\": the input has 2026-02-01, but CAST(ts AS DATE) gives 2026-01-31");
    }
}
