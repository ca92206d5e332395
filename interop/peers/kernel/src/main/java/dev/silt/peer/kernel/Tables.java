package dev.silt.peer.kernel;

import io.delta.kernel.DataWriteContext;
import io.delta.kernel.Operation;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Reads and appends as Kernel's guide says to. */
final class Tables {
    private static final String ENGINE_INFO = "silt-peer-kernel";
    private final Engine engine;

    Tables() {
        Configuration configuration = new Configuration();
        configuration.set("parquet.compression", "ZSTD");
        engine = DefaultEngine.create(configuration);
    }

    Snapshot latest(String table) {
        return TableManager.loadSnapshot(table).build(engine);
    }

    Snapshot at(String table, long version) {
        return TableManager.loadSnapshot(table).atVersion(version).build(engine);
    }

    List<String> files(Snapshot snapshot) {
        return scanFiles(snapshot.getScanBuilder().build()).stream()
                .map(file -> InternalScanFileUtils.getAddFileStatus(file).getPath())
                .toList();
    }

    List<Object> rows(Snapshot snapshot) throws IOException {
        Scan scan = snapshot.getScanBuilder().build();
        Row state = scan.getScanState(engine);
        List<Object> rows = new ArrayList<>();
        for (Row file : scanFiles(scan)) {
            CloseableIterator<ColumnarBatch> physical = readParquet(
                    InternalScanFileUtils.getAddFileStatus(file), ScanStateRow.getPhysicalDataReadSchema(state));
            for (FilteredColumnarBatch batch :
                    Scan.transformPhysicalData(engine, state, file, physical).toInMemoryList()) {
                ColumnarBatch data = batch.getData();
                for (int row = 0; row < data.getSize(); row++) {
                    if (batch.getSelectionVector().isEmpty()
                            || batch.getSelectionVector().get().getBoolean(row)) {
                        rows.add(Values.struct(data.getSchema(), data::getColumnVector, row));
                    }
                }
            }
        }
        return rows;
    }

    CloseableIterator<ColumnarBatch> readParquet(FileStatus file, StructType schema) throws IOException {
        return engine.getParquetHandler()
                .readParquetFiles(Utils.singletonCloseableIterator(file), schema, Optional.empty())
                .map(FileReadResult::getData);
    }

    Transaction create(String table, StructType schema) {
        return TableManager.buildCreateTableTransaction(table, schema, ENGINE_INFO)
                .build(engine);
    }

    Transaction update(Snapshot snapshot) {
        return snapshot.buildUpdateTableTransaction(ENGINE_INFO, Operation.WRITE)
                .build(engine);
    }

    Engine engine() {
        return engine;
    }

    /** Writes on all cores, which Kernel leaves to its caller, then commits. */
    TransactionCommitResult commit(Transaction transaction, List<ColumnarBatch> batches) {
        Row state = transaction.getTransactionState(engine);
        long rows = batches.stream().mapToLong(ColumnarBatch::getSize).sum();
        int shares = rows < 100_000 ? 1 : Runtime.getRuntime().availableProcessors();
        List<Row> actions = IntStream.range(0, shares)
                .parallel()
                .mapToObj(i -> batches.subList(batches.size() * i / shares, batches.size() * (i + 1) / shares))
                .flatMap(share -> write(state, share).stream())
                .toList();
        return transaction.commit(
                engine, CloseableIterable.inMemoryIterable(Utils.toCloseableIterator(actions.iterator())));
    }

    /** Commits, and does what Kernel asks for afterwards. */
    Snapshot append(Transaction transaction, List<ColumnarBatch> batches) throws IOException {
        TransactionCommitResult result = commit(transaction, batches);
        boolean checkpointed = false;
        for (PostCommitHook hook : result.getPostCommitHooks()) {
            hook.threadSafeInvoke(engine);
            checkpointed |= hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT;
        }
        // The snapshot after a commit never adopts a newer checkpoint.
        Snapshot after = result.getPostCommitSnapshot().orElseThrow();
        return checkpointed ? latest(after.getPath()) : after;
    }

    private List<Row> write(Row state, List<ColumnarBatch> batches) {
        DataWriteContext context = Transaction.getWriteContext(engine, state, Map.of());
        CloseableIterator<FilteredColumnarBatch> logical = Utils.toCloseableIterator(batches.iterator())
                .map(batch -> new FilteredColumnarBatch(batch, Optional.empty()));
        try {
            CloseableIterator<DataFileStatus> files = engine.getParquetHandler()
                    .writeParquetFiles(
                            context.getTargetDirectory(),
                            Transaction.transformLogicalData(engine, state, logical, Map.of()),
                            context.getStatisticsColumns());
            return Transaction.generateAppendActions(engine, state, files, context)
                    .toInMemoryList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Row> scanFiles(Scan scan) {
        return scan.getScanFiles(engine).toInMemoryList().stream()
                .flatMap(batch -> batch.getRows().toInMemoryList().stream())
                .toList();
    }
}
