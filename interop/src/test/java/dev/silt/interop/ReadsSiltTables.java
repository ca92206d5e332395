package dev.silt.interop;

import static dev.silt.columnar.testing.Rows.row;
import static dev.silt.interop.Tables.assertSameRows;
import static dev.silt.interop.Tables.batch;
import static dev.silt.interop.Tables.ids;
import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Kind;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.Snapshot;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every other engine must read from Silt's tables: the rows that were written, which Silt reads too. */
abstract class ReadsSiltTables {
    static final StructType EVERY_TYPE = Sql.schema("yes BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT,"
            + " f32 FLOAT, f64 DOUBLE, d9 DECIMAL(9,2), d18 DECIMAL(18,0), d38 DECIMAL(38,10), day DATE, ts TIMESTAMP,"
            + " ntz TIMESTAMP_NTZ, text STRING, bytes BINARY, point STRUCT<x: DOUBLE, label: STRING>,"
            + " lists ARRAY<ARRAY<INT>>, counts MAP<STRING, STRUCT<n: BIGINT>>");

    @TempDir
    Path folder;

    DeltaTable table;

    /** The rows that the other engine reads, as {@link Rows#of} gives them. */
    abstract List<?> read(Path tableFolder, long version);

    @BeforeEach
    void locateTable() {
        table = Tables.at(folder);
    }

    @Test
    void everyTypeAlsoThroughACheckpointWithTheEarlierLogGone() throws IOException {
        List<Batch> batches = new RandomData(1).batches(EVERY_TYPE, 3000);
        batches.forEach(table::append);
        assertLatest(batches);

        Tables.deleteLogBefore(folder, table.checkpoint());
        Batch later = new RandomData(2).batch(EVERY_TYPE, 10);
        table.append(later);
        assertLatest(Stream.concat(batches.stream(), Stream.of(later)).toList());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void randomNestedSchemas(long seed) {
        RandomData data = new RandomData(seed);
        StructType schema = new StructType();
        for (int i = 0; i < 20; i++) {
            schema = schema.add("c" + i, data.type(3), i % 4 != 0);
        }
        Batch rows = data.batch(schema, 300);
        table.append(rows);
        assertLatest(List.of(rows));
    }

    @Test
    void sortedColumnsOfManyPagesInSeveralFiles() {
        Object[][] values = IntStream.range(0, 60_000)
                .mapToObj(i -> row(
                        i * 7919L % 60_000,
                        Instant.ofEpochMilli(1_700_000_000_000L + i * 31L),
                        "https://example.com/item/" + i * 7919L % 60_000,
                        i % 50 == 0 ? null : Math.sin(i),
                        BigDecimal.valueOf(i * 13L, 2)))
                .toArray(Object[][]::new);
        Batch rows = batch("id LONG, ts TIMESTAMP, url STRING, value DOUBLE, price DECIMAL(12,2)", values);
        table.write(rows).sortBy("id").targetFileSize(200_000).run();
        assertThat(table.snapshot().files()).hasSizeGreaterThan(1);
        assertLatest(List.of(rows));
    }

    @Test
    void partitionValuesThatNeedEscaping() throws IOException {
        Batch rows = batch(
                "id INT, p STRING",
                Stream.of(
                                "a b", "A/A", "%20", "/x/", "é", "a+b", "a=b", "50%", "12:30", "#?", "..", " ", "😀",
                                "a\\b", "[*]", "null", null)
                        .map(value -> row(1, value))
                        .toArray(Object[][]::new));
        table.write(rows).partitionBy("p").run();
        assertLatest(List.of(rows));

        Tables.deleteLogBefore(folder, table.checkpoint());
        assertLatest(List.of(rows));
    }

    @Test
    void everyTypeOfPartition() throws IOException {
        List<StructField> fields = EVERY_TYPE.fields().stream()
                .filter(field -> !Kind.of(field.getDataType()).isNested())
                .toList();
        StructType schema = new StructType(fields).add("id", IntegerType.INTEGER);
        Object[] nulls = new Object[schema.length()];
        nulls[fields.size()] = 3;
        Batch rows = Rows.batch(
                schema,
                row(
                        true,
                        (byte) 127,
                        (short) 1,
                        7,
                        Long.MAX_VALUE,
                        0.1f,
                        1e300,
                        new BigDecimal("1.50"),
                        new BigDecimal("999999999999999999"),
                        new BigDecimal("0.0000000001"),
                        LocalDate.of(2026, 3, 2),
                        Instant.parse("2026-03-02T04:05:06.000902Z"),
                        LocalDateTime.parse("2026-03-02T04:05:06.7"),
                        "x",
                        new byte[] {'a', 'b'},
                        1),
                row(
                        false,
                        (byte) -128,
                        (short) -1,
                        Integer.MIN_VALUE,
                        -1L,
                        Float.NaN,
                        -2.5e-7,
                        new BigDecimal("-0.01"),
                        BigDecimal.ZERO,
                        new BigDecimal("-1234567890123456789012345678.0123456789"),
                        LocalDate.of(1900, 1, 1),
                        Instant.parse("1969-12-31T23:59:59Z"),
                        LocalDateTime.parse("1950-01-01T00:00"),
                        "y",
                        new byte[] {'c'},
                        2),
                nulls);
        table.write(rows)
                .partitionBy(fields.stream().map(StructField::getName).toArray(String[]::new))
                .run();
        assertLatest(List.of(rows));

        Tables.deleteLogBefore(folder, table.checkpoint());
        assertLatest(List.of(rows));
    }

    @Test
    void namesWithSpacesAndSigns() {
        Batch rows = batch(
                "`Cost Total $` INT, `Origin State` STRING, `a.b` STRUCT<`wind (mph)`: DOUBLE>",
                row(1, "New York", Map.of("wind (mph)", 2.5)),
                row(2, "Ohio", null));
        table.write(rows).partitionBy("`Origin State`").run();
        assertLatest(List.of(rows));
    }

    @Test
    void aGeneratedPartition() {
        Instant late = Instant.parse("2026-03-02T23:59:59.999999Z");
        Instant early = Instant.parse("2026-03-03T00:00:00Z");
        table.write(batch("ts TIMESTAMP", row(late), row(early)))
                .partitionBy("dt = date(ts)")
                .run();
        assertLatest(List.of(batch(
                "ts TIMESTAMP, dt DATE", row(late, LocalDate.of(2026, 3, 2)), row(early, LocalDate.of(2026, 3, 3)))));
    }

    @Test
    void columnsAndFieldsAddedLater() {
        Batch first = batch("id INT, point STRUCT<x: INT>", row(1, Map.of("x", 1)));
        String wider = "id INT, point STRUCT<x: INT, y: INT>, note STRING";
        Object[] second = row(2, Map.of("x", 2, "y", 3), "new");
        table.append(first);
        table.write(batch(wider, second)).mergeSchema().run();

        assertLatest(List.of(batch(wider, row(1, Map.of("x", 1), null), second)));
        assertVersion(0, List.of(first));
    }

    @Test
    void eachVersionOfATableOverwrittenInEveryWay() {
        String columns = "id INT, p STRING";
        table.write(batch(columns, row(1, "a b"), row(2, "c"))).partitionBy("p").run();
        table.write(batch(columns, row(3, "a b"))).overwritePartitions().run();
        table.write(batch(columns, row(4, "c"))).replaceWhere("p = 'c'").run();
        table.write(batch(columns, row(5, "d"))).overwrite().run();

        assertVersion(0, List.of(batch(columns, row(1, "a b"), row(2, "c"))));
        assertVersion(1, List.of(batch(columns, row(3, "a b"), row(2, "c"))));
        assertVersion(2, List.of(batch(columns, row(3, "a b"), row(4, "c"))));
        assertVersion(3, List.of(batch(columns, row(5, "d"))));
    }

    @Test
    void aFileThatWasRemovedAndAddedAgainBeforeACheckpoint() throws IOException {
        table.append(ids(1L, 2L, 3L));
        Snapshot first = table.snapshot();
        table.write(ids(4L)).overwrite().run();
        Snapshot second = table.snapshot();
        Transaction.commit(
                Internals.log(table),
                Commit.on(Internals.state(second), "RESTORE")
                        .remove(second.files())
                        .add(first.files()));

        Tables.deleteLogBefore(folder, table.checkpoint());
        assertLatest(List.of(ids(1L, 2L, 3L)));
    }

    private void assertLatest(List<Batch> expected) {
        assertVersion(table.snapshot().version(), expected);
    }

    private void assertVersion(long version, List<Batch> expected) {
        List<Object> rows = Rows.of(expected);
        assertSameRows(
                "Silt at version " + version,
                Tables.rows(DeltaTable.open(folder).snapshotAt(version)),
                rows);
        assertSameRows("The other engine at version " + version, read(folder, version), rows);
    }
}
