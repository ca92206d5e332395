package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.Limits;
import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.io.LocalOutputFile;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.compaction.Compaction;
import dev.silt.table.DeltaTable;
import dev.silt.table.ScanResult;
import dev.silt.zorder.ZOrder;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Wide and sparse tables stay inside a heap of 256 MB, up to the limits that the README states. */
class WideTablesTest {
    private static final int WIDE = 5000;
    private static final int WIDE_ROWS = 4000;

    @Test
    @SmallHeap
    void columnsThatTheInputLacksCostNothingForEachRow(@TempDir Path folder) throws IOException {
        Path csv = Files.writeString(folder.resolve("ids.csv"), "c0\n" + joined(100_000, "\n", row -> "" + row));
        List<String> types = List.of("BIGINT", "STRING", "ARRAY<INT>", "STRUCT<a: DOUBLE, b: STRING>");
        for (int width : new int[] {300, 8000}) {
            Path path = folder.resolve("t" + width);
            DeltaTable table = DeltaTable.create(
                            path.toString(), joined(width, ", ", column -> "c" + column + " " + types.get(column % 4)))
                    .run();
            Silt.ok("write", path, csv);
            Silt.ok("write", path, csv);
            ZOrder.of(table, "c0", "c4").run();
            table.merge(List.of(Map.of("c0", 7L, "c1", "seven")))
                    .on("c0")
                    .whenMatchedUpdateAll()
                    .run();

            assertThat(Silt.ok(
                            "sql",
                            "SELECT sum(c0), count(c1), max(c1), count(c2), count(c3) FROM delta.`" + path + "`",
                            "--format",
                            "csv"))
                    .endsWith("9999900000,2,seven,0,0\n");
            assertThat(table.snapshot().files()).hasSize(1);
        }
    }

    @Test
    @SmallHeap
    void rowsThatEachHaveOneOfManyKeysAreWritten(@TempDir Path folder) throws IOException {
        for (int keys : new int[] {300, Limits.COLUMNS}) {
            int rows = keys == 300 ? 70_000 : keys;
            Path json = Files.writeString(
                    folder.resolve("sparse.jsonl"), joined(rows, "\n", row -> "{\"k" + row % keys + "\":" + row + "}"));
            Path path = folder.resolve("t" + keys);
            Silt.ok("write", path, json);

            long values = 0;
            long read = 0;
            try (ScanResult scan = DeltaTable.open(path).snapshot().scan().batches()) {
                for (Batch batch = scan.next(); batch != null; read += batch.size(), batch = scan.next()) {
                    for (int row = 0; row < batch.size(); row++) {
                        assertThat(batch.column((int) ((read + row) % keys)).get(row))
                                .isEqualTo(read + row);
                    }
                    for (Vector column : batch.columns()) {
                        values += column.size() - column.nullCount();
                    }
                }
            }
            assertThat(read).isEqualTo(rows);
            assertThat(values).isEqualTo(rows);
        }
    }

    @Test
    @SmallHeap
    void inputPastALimitIsRefused(@TempDir Path folder) throws IOException {
        Path table = folder.resolve("t");
        Path json = folder.resolve("in.jsonl");
        Files.writeString(json, joined(200_000, "\n", row -> "{\"k" + row + "\":1}"));
        Silt.run("write", table, json).failed(1, "more than 10000 columns");

        Files.writeString(json, joined(200_000, "\n", row -> "{\"g" + row / 400 + "\":{\"k" + row + "\":1}}"));
        Silt.run("write", table, json).failed(1, "more than 10000 columns");

        Files.writeString(json, "{\"a\":[" + joined(200_000, ",", i -> "{\"k" + i % 400 + "\":1}") + "]}");
        Silt.run("write", table, json).failed(1, "line 1", "too many different keys", "MAP");

        Path csv = folder.resolve("in.csv");
        Files.writeString(
                csv,
                joined(Limits.COLUMNS + 1, ",", column -> "c" + column) + "\n" + "1,".repeat(Limits.COLUMNS) + "1\n");
        Silt.run("write", table, csv).failed(1, "more than 10000 columns");

        Files.writeString(json, nested(Limits.NESTING_DEPTH + 1, "{\"a\":", "}", 1));
        Silt.run("write", table, json).failed(1, "60 levels");

        Files.writeString(csv, "p,v\n" + joined(10_001, "\n", row -> row + ",x"));
        Silt.run("write", table, csv, "--partition-by", "p").failed(1, "more than 10000 partitions");
        assertThat(DeltaTable.at(table.toString()).exists()).isFalse();
    }

    @Test
    @SmallHeap
    void theDeepestSchemaIsWrittenChangedAndRead(@TempDir Path folder) throws IOException {
        for (List<String> brackets : List.of(List.of("{\"a\":", "}"), List.of("[", "]"))) {
            Path path = Files.createTempDirectory(folder, "t");
            IntFunction<String> row = id -> nested(Limits.NESTING_DEPTH, brackets.get(0), brackets.get(1), id);
            Silt.write(path, row.apply(1), "--format", "json");
            Silt.write(path, row.apply(2) + "\n" + row.apply(3), "--format", "json");
            DeltaTable table = DeltaTable.open(path);
            Path json = Files.writeString(folder.resolve("deep.json"), row.apply(3) + "\n");
            Silt.ok("merge", path, json, "--on", "id");
            // Past the first rows, whose types a write starts with.
            Silt.write(path, (row.apply(2) + "\n").repeat(3000), "--format", "json", "--merge-schema");
            table.delete("id = 2");
            table.checkpoint();
            Compaction.of(table).run();

            assertThat(Silt.ok("read", path, "--format", "json").lines())
                    .containsExactlyInAnyOrder(row.apply(1), row.apply(3));
        }
    }

    @Test
    @SmallHeap
    void fiveThousandFullColumnsAreMergedAndZOrdered(@TempDir Path folder) {
        DeltaTable table = DeltaTable.at(folder.resolve("t").toString());
        table.append((target, resources) -> fullRows(WIDE, WIDE_ROWS));
        table.merge(List.of(Map.of("c0", 7L, "c9", -1L)))
                .on("c0")
                .whenMatchedUpdateAll()
                .run();
        ZOrder.of(table, "c2", "c3").run();

        assertRows(table, WIDE_ROWS, (id, column) -> id == 7 && column == 9 ? -1 : value(id, column));
    }

    @Test
    @SmallHeap(after = "writeOneRowGroup")
    void oneRowGroupOfFiveThousandFullColumnsIsWrittenToFiftyPartitions(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("wide.parquet");

        Path table = folder.resolve("t");
        Silt.ok("write", table, file, "--partition-by", "c1");

        assertRows(DeltaTable.open(table), WIDE_ROWS, WideTablesTest::value);
        assertThat(DeltaTable.open(table).snapshot().files()).hasSize(50);
    }

    /** As other writers do, whatever the width. */
    static void writeOneRowGroup(Path folder) throws IOException {
        Path file = folder.resolve("wide.parquet");
        try (Resources resources = Resources.defaults()) {
            ParquetWriter.writeAll(
                    fullRows(WIDE, WIDE_ROWS),
                    new LocalOutputFile(file),
                    ParquetOptions.defaults(),
                    resources.withBudget(1L << 30));
        }
    }

    /** Column 0 is the id, and column 1 has 50 values. */
    private static long value(long id, long column) {
        return column == 0 ? id : column == 1 ? id % 50 : Dictionary.mix(id * WIDE + column) >>> 44;
    }

    private static BatchSource fullRows(int width, int rows) {
        StructType schema = new StructType(IntStream.range(0, width)
                .mapToObj(column -> new StructField("c" + column, LongType.LONG, true))
                .toList());
        int step = 100;
        return BatchSource.of(
                schema,
                () -> IntStream.range(0, rows / step)
                        .mapToObj(batch -> {
                            List<Vector> columns = new ArrayList<>();
                            for (int column = 0; column < width; column++) {
                                long[] values = new long[step];
                                for (int row = 0; row < step; row++) {
                                    values[row] = value((long) batch * step + row, column);
                                }
                                columns.add(LongVector.of(LongType.LONG, values));
                            }
                            return new Batch(schema, step, columns);
                        })
                        .iterator());
    }

    private static void assertRows(DeltaTable table, int rows, LongBinaryOperator expected) {
        BitSet ids = new BitSet();
        long read = 0;
        try (ScanResult scan = table.snapshot().scan().batches()) {
            for (Batch batch = scan.next(); batch != null; read += batch.size(), batch = scan.next()) {
                for (int column = 0; column < batch.columns().size(); column++) {
                    LongVector values = (LongVector) batch.column(column);
                    for (int row = 0; row < batch.size(); row++) {
                        long id = ((LongVector) batch.column(0)).getLong(row);
                        ids.set((int) id);
                        if (values.isNull(row) || values.getLong(row) != expected.applyAsLong(id, column)) {
                            assertThat(values.get(row))
                                    .as("row %d, column %d", id, column)
                                    .isEqualTo(expected.applyAsLong(id, column));
                        }
                    }
                }
            }
        }
        assertThat(read).isEqualTo(rows);
        assertThat(ids.nextClearBit(0)).isEqualTo(rows);
    }

    private static String nested(int depth, String open, String close, int id) {
        return "{\"id\":" + id + ",\"a\":" + open.repeat(depth) + id + close.repeat(depth) + "}";
    }

    private static String joined(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }
}
