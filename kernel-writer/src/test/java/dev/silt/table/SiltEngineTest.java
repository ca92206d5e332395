package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.testing.Rows;
import dev.silt.table.sql.Sql;
import io.delta.kernel.DataWriteContext;
import io.delta.kernel.Operation;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernel's own API on Silt's engine. This module has no Hadoop on its classpath. */
class SiltEngineTest {
    private static final Engine ENGINE = SiltEngine.create();

    @TempDir
    Path folder;

    /** A Kernel scan's batches, and the number of files that it opened. */
    private record Read(List<FilteredColumnarBatch> batches, int files) {
        List<Long> ids() {
            List<Long> ids = new ArrayList<>();
            batches.forEach(batch -> batch.getRows()
                    .forEachRemaining(row -> ids.add(row.getLong(row.getSchema().indexOf("id")))));
            return ids;
        }
    }

    private static Read read(String table, Predicate filter) throws IOException {
        io.delta.kernel.ScanBuilder builder =
                TableManager.loadSnapshot(table).build(ENGINE).getScanBuilder();
        io.delta.kernel.Scan scan = (filter == null ? builder : builder.withFilter(filter)).build();
        Row state = scan.getScanState(ENGINE);
        List<Row> files = new ArrayList<>();
        scan.getScanFiles(ENGINE)
                .toInMemoryList()
                .forEach(batch -> batch.getRows().forEachRemaining(files::add));
        List<FilteredColumnarBatch> batches = new ArrayList<>();
        for (Row file : files) {
            CloseableIterator<ColumnarBatch> stored = ENGINE.getParquetHandler()
                    .readParquetFiles(
                            Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                            ScanStateRow.getPhysicalDataReadSchema(state),
                            Optional.empty())
                    .map(FileReadResult::getData);
            batches.addAll(io.delta.kernel.Scan.transformPhysicalData(ENGINE, state, file, stored)
                    .toInMemoryList());
        }
        return new Read(batches, files.size());
    }

    private static void write(Transaction transaction, Read rows, Map<String, Literal> partition) throws IOException {
        Row state = transaction.getTransactionState(ENGINE);
        DataWriteContext context = Transaction.getWriteContext(ENGINE, state, partition);
        CloseableIterator<DataFileStatus> files = ENGINE.getParquetHandler()
                .writeParquetFiles(
                        context.getTargetDirectory(),
                        Transaction.transformLogicalData(
                                ENGINE,
                                state,
                                Utils.toCloseableIterator(rows.batches().iterator()),
                                partition),
                        context.getStatisticsColumns());
        transaction.commit(
                ENGINE,
                CloseableIterable.inMemoryIterable(Transaction.generateAppendActions(ENGINE, state, files, context)));
    }

    private static Transaction append(String table) {
        return TableManager.loadSnapshot(table)
                .build(ENGINE)
                .buildUpdateTableTransaction("test", Operation.WRITE)
                .build(ENGINE);
    }

    private static List<Map<String, Object>> ids(long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(id -> Map.<String, Object>of("id", id, "part", "a b"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "name", "id"})
    void kernelSkipsFilesAndAppliesDeletionVectors(String mapping) throws IOException {
        DeltaTable table = DeltaTable.create(folder.resolve("a table 100%").toString(), "id BIGINT, part STRING")
                .partitionBy("part")
                .property("delta.columnMapping.mode", mapping)
                .property("delta.enableDeletionVectors", "true")
                .run();
        table.append(ids(0, 10));
        table.append(ids(10, 70_010));
        table.delete("id IN (3, 11, 70005)");
        table.checkpoint();
        assertThat(table.snapshot().files()).allMatch(file -> file.deletionVector() != null);

        Read skipped = read(table.location(), new Predicate("<", new Column("id"), Literal.ofLong(5)));
        assertThat(skipped.files()).isEqualTo(1);
        assertThat(skipped.ids()).containsExactly(0L, 1L, 2L, 4L, 5L, 6L, 7L, 8L, 9L);
        assertThat(read("file:" + table.location(), null).ids()).hasSize(70_007).doesNotContain(3L, 11L, 70_005L);
    }

    @Test
    void kernelCopiesEveryTypeIntoATableThatItCreatesAndCheckpoints() throws IOException {
        StructType schema = Sql.schema(
                "id BIGINT, a BOOLEAN, b TINYINT, c SMALLINT, d INT, f FLOAT, g DOUBLE, h DATE, i TIMESTAMP, j TIMESTAMP_NTZ, k STRING, l BINARY,"
                        + " m DECIMAL(9,2), n DECIMAL(30,4), s STRUCT<x: INT, y: ARRAY<STRING>>, t ARRAY<STRUCT<z: DOUBLE>>, u MAP<STRING, ARRAY<INT>>");
        DeltaTable source = DeltaTable.create(folder.resolve("source").toString(), schema)
                .property("delta.enableDeletionVectors", "true")
                .run();
        source.append(LongStream.range(0, 4).mapToObj(id -> Map.of("id", id)).toList());
        source.update().set("""
                a = true, b = -1, c = 300, d = id, f = 1.5, g = -2.25, h = DATE '2024-02-29', i = TIMESTAMP '2024-01-01 00:00:00.123456',
                j = TIMESTAMP_NTZ '1969-12-31 23:59:59', k = 'é', l = X'00FF', m = 12.34, n = 12345678901234567890.1234,
                s = named_struct('x', 1, 'y', array('p', NULL)), t = array(named_struct('z', 0.5D), NULL), u = map('k', array(1, 2), 'none', NULL)""").where("id > 0").run();
        source.delete("id = 2");

        String copy = folder.resolve("copy").toString();
        write(
                TableManager.buildCreateTableTransaction(copy, schema, "test").build(ENGINE),
                read(source.location(), null),
                Map.of());
        TableManager.loadSnapshot(copy).build(ENGINE).writeCheckpoint(ENGINE);
        write(append(copy), new Read(List.of(), 0), Map.of());
        Files.writeString(Path.of(copy, "_delta_log/00000000000000000000.json"), "only the checkpoint is read");

        Snapshot copied = DeltaTable.open(copy).snapshot();
        assertThat(Rows.of(copied.scan().batches()))
                .hasSize(3)
                .containsExactlyInAnyOrderElementsOf(
                        Rows.of(source.snapshot().scan().batches()));
        assertThat(copied.files().get(0).statistics())
                .contains("\"numRecords\":3", "\"h\":\"2024-02-29\"", "\"s\":{\"x\":1}");
        assertThat(read(copy, new Predicate(">", new Column("d"), Literal.ofInt(3)))
                        .files())
                .isZero();
    }

    @Test
    void kernelWritesAPartitionAndLosesNoRaceWithSilt() throws IOException {
        DeltaTable table = DeltaTable.create(folder.toString(), "id BIGINT, part STRING")
                .partitionBy("part")
                .run();
        table.append(ids(0, 2));
        Read rows = read(table.location(), null);
        Transaction late = append(table.location());
        table.append(ids(2, 3));
        write(late, rows, Map.of("part", Literal.ofString("x/y z")));

        assertThat(table.snapshot().version()).isEqualTo(3);
        assertThat(table.snapshot().scan().count()).isEqualTo(5);
        assertThat(table.snapshot()
                        .scan()
                        .where("part = 'x/y z'")
                        .maps()
                        .map(row -> row.get("id"))
                        .toList())
                .containsExactly(0L, 1L);
    }

    @Test
    void filesAreListedCopiedAndDeletedAsKernelExpects() throws IOException {
        FileSystemClient files = ENGINE.getFileSystemClient();
        String log = folder + "/_delta_log";
        assertThat(files.mkdirs(log)).isTrue();
        Files.writeString(folder.resolve("one"), "1");
        Files.writeString(folder.resolve("two"), "22");
        for (String name : List.of("b", "a", "bb")) {
            files.copyFileAtomically(folder + "/one", log + "/" + name, false);
        }
        assertThatThrownBy(() -> files.copyFileAtomically(folder + "/two", log + "/b", false))
                .isInstanceOf(FileAlreadyExistsException.class);
        files.copyFileAtomically(folder + "/two", log + "/b", true);

        assertThat(files.listFrom(log + "/b").toInMemoryList())
                .map(file -> file.getPath() + " " + file.getSize())
                .containsExactly(log + "/b 2", log + "/bb 1");
        assertThat(files.delete(log + "/a")).isTrue();
        assertThat(files.delete(log + "/a")).isFalse();
        assertThatThrownBy(() -> files.getFileStatus(log + "/a")).isInstanceOf(FileNotFoundException.class);
        assertThat(files.resolvePath("lake/../t"))
                .isEqualTo(Path.of("t").toAbsolutePath().toString());
    }
}
