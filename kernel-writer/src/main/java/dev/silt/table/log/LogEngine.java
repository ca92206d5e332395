package dev.silt.table.log;

import dev.silt.columnar.parquet.read.FooterValues;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.engine.ParquetBatches;
import dev.silt.table.engine.StorageEngine;
import dev.silt.table.engine.StoredPath;
import dev.silt.table.model.Json;
import dev.silt.table.storage.FileInfo;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.ExpressionHandler;
import io.delta.kernel.engine.FileReadRequest;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.kernel.utils.FileStatus;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine on which Kernel finds and reads the log of one table. It lists and reads with Silt's own code, which checks
 * each file, fetches many at once and loads few classes. Everything else goes to a {@link StorageEngine}.
 *
 * <p>Kernel sees every table at {@link #ROOT}, so that a real location never meets its URI handling.
 */
final class LogEngine implements Engine, FileSystemClient, JsonHandler, ParquetHandler {
    static final String ROOT = "/silt-table";

    private static final long HIGHEST_UNCHECKED_HINT = 100_000;

    private final LogFolder folder;
    private final Supplier<Resources> resources;
    private final UnusableCheckpoints unusable;
    private final Map<String, FileInfo> listed = new HashMap<>();
    private LogReadAhead readAhead;
    private @Nullable LastCheckpoint hint;
    private String openPath = LogFolder.PATH;
    private @Nullable FileInfo openCheckpoint;
    private boolean checkpointIsStamped;

    /** Null until a replay starts. */
    private @Nullable ReplayScope scope;

    LogEngine(LogFolder folder, Supplier<Resources> resources, UnusableCheckpoints unusable) {
        this.folder = folder;
        this.resources = resources;
        this.unusable = unusable;
        this.readAhead = new LogReadAhead(folder.storage(), List.of());
    }

    static String storagePath(String kernelPath) {
        return kernelPath.substring(ROOT.length() + 1);
    }

    /** The storage's own description of a file that Kernel found by listing. */
    FileInfo listed(FileStatus file) {
        return Objects.requireNonNull(findListed(storagePath(file.getPath())));
    }

    @Nullable
    FileInfo findListed(String path) {
        return listed.get(path);
    }

    /** Remembers a listed file, and returns Kernel's description of it. */
    FileStatus show(FileInfo file) {
        listed.put(file.path(), file);
        return FileStatus.of(ROOT + "/" + file.path(), file.size(), file.modificationTime());
    }

    /** What {@code _last_checkpoint} said, if Kernel has read it. */
    @Nullable
    LastCheckpoint hint() {
        return hint;
    }

    /** The file that was opened last. */
    String openPath() {
        return openPath;
    }

    /** The checkpoint or log compaction file that is being read, itself or through a sidecar, or null. */
    @Nullable
    FileInfo openCheckpoint() {
        return openCheckpoint;
    }

    /** Whether the checkpoint that was opened last has a {@link CheckpointStamp}. */
    boolean checkpointIsStamped() {
        return checkpointIsStamped;
    }

    /** Announces the files that Kernel will ask for in a replay, one at a time, in this order. */
    void expect(List<FileStatus> files, ReplayScope newScope) {
        scope = newScope;
        checkpointIsStamped = false;
        readAhead = new LogReadAhead(
                folder.storage(),
                files.stream()
                        .filter(file -> file.getPath().endsWith(".json"))
                        .map(this::listed)
                        .toList());
    }

    @Override
    public CloseableIterator<FileStatus> listFrom(String path) {
        openCheckpoint = null;
        // Kernel lists from a version and a dot, which is the name of no file.
        List<FileStatus> files = new ArrayList<>();
        for (FileInfo file : folder.listAfter(path.substring(path.lastIndexOf('/') + 1))) {
            if (unusable.problem(file) == null) {
                files.add(show(file));
            }
        }
        return Utils.toCloseableIterator(files.iterator());
    }

    @Override
    public CloseableIterator<ColumnarBatch> readJsonFiles(
            CloseableIterator<FileStatus> files, StructType schema, Optional<Predicate> predicate) throws IOException {
        List<FileStatus> wanted = files.toInMemoryList();
        List<ColumnarBatch> batches = new ArrayList<>();
        for (FileStatus file : wanted) {
            String path = open(file);
            FileInfo found = findListed(path);
            // Kernel asks for the files of a replay one at a time.
            if (wanted.size() == 1
                    && found != null
                    && LogFolder.version(found) >= 0
                    && found.size() >= StoredCommit.LARGE_BYTES) {
                return new LargeLogFile(folder, found, schema, scope != null && !LogFolder.isCheckpoint(found));
            }
            batches.add(KernelColumn.batch(schema, lines(path)));
        }
        return Utils.toCloseableIterator(batches.iterator());
    }

    @Override
    public CloseableIterator<FileReadResult> readParquetFiles(
            CloseableIterator<FileStatus> files, StructType schema, Optional<Predicate> predicate) {
        ParquetBatches.Format format = new ParquetBatches.Format() {
            @Override
            public BatchSource open(FileStatus file, Resources own) {
                return openParquet(file, schema, own);
            }

            @Override
            public ColumnarBatch show(Batch batch, long position) {
                return KernelColumn.batch(batch);
            }
        };
        return new ParquetBatches(files, format, resources.get());
    }

    @Override
    public String resolvePath(String path) {
        return path;
    }

    @Override
    public JsonHandler getJsonHandler() {
        return this;
    }

    @Override
    public FileSystemClient getFileSystemClient() {
        return this;
    }

    @Override
    public ParquetHandler getParquetHandler() {
        return this;
    }

    @Override
    public ExpressionHandler getExpressionHandler() {
        return storageEngine().getExpressionHandler();
    }

    @Override
    public CloseableIterator<ByteArrayInputStream> readFiles(CloseableIterator<FileReadRequest> requests)
            throws IOException {
        return storageEngine().getFileSystemClient().readFiles(requests);
    }

    @Override
    public FileStatus getFileStatus(String path) throws IOException {
        return storageEngine().getFileSystemClient().getFileStatus(path);
    }

    @Override
    public boolean mkdirs(String path) throws IOException {
        return storageEngine().getFileSystemClient().mkdirs(path);
    }

    @Override
    public boolean delete(String path) throws IOException {
        return storageEngine().getFileSystemClient().delete(path);
    }

    @Override
    public void copyFileAtomically(String source, String target, boolean overwrite) throws IOException {
        storageEngine().getFileSystemClient().copyFileAtomically(source, target, overwrite);
    }

    @Override
    public ColumnarBatch parseJson(ColumnVector json, StructType schema, Optional<ColumnVector> selection) {
        return storageEngine().getJsonHandler().parseJson(json, schema, selection);
    }

    @Override
    public void writeJsonFileAtomically(String path, CloseableIterator<Row> rows, boolean overwrite)
            throws IOException {
        storageEngine().getJsonHandler().writeJsonFileAtomically(path, rows, overwrite);
    }

    @Override
    public CloseableIterator<DataFileStatus> writeParquetFiles(
            String directory, CloseableIterator<FilteredColumnarBatch> batches, List<Column> statisticsColumns)
            throws IOException {
        return storageEngine().getParquetHandler().writeParquetFiles(directory, batches, statisticsColumns);
    }

    @Override
    public void writeParquetFileAtomically(String path, CloseableIterator<FilteredColumnarBatch> batches)
            throws IOException {
        storageEngine().getParquetHandler().writeParquetFileAtomically(path, batches);
    }

    private StorageEngine storageEngine() {
        return new StorageEngine(path -> new StoredPath(folder.storage(), storagePath(path)), resources);
    }

    private String open(FileStatus status) {
        openPath = storagePath(status.getPath());
        FileInfo file = findListed(openPath);
        // A sidecar is not listed, and belongs to the checkpoint that was opened before it.
        if (file != null) {
            openCheckpoint = LogFolder.isCheckpoint(file) || LogFolder.isCompaction(file) ? file : null;
        }
        return openPath;
    }

    private List<@Nullable Object> lines(String path) throws FileNotFoundException {
        try {
            byte[] json = readAhead.read(path);
            if (path.equals(LogFolder.LAST_CHECKPOINT)) {
                hint = LastCheckpoint.parse(json);
                if (hint == null || isFarAhead(hint)) {
                    // Report a damaged _last_checkpoint as missing. Kernel would otherwise wait and retry, taking it to
                    // be half written.
                    throw new NoSuchFileException(path);
                }
            }
            List<@Nullable Object> lines = Json.readLazily(json);
            FileInfo file = findListed(path);
            if (lines.isEmpty() || (file != null && LogFolder.isCommit(file))) {
                CommitStamp.check(
                        lines.isEmpty() ? null : lines.get(0),
                        lines.size(),
                        file == null ? -1 : LogFolder.version(file));
            }
            return lines;
        } catch (NoSuchFileException missing) {
            throw new FileNotFoundException(folder.storage().location(path) + " is missing");
        } catch (IOException | IllegalArgumentException e) {
            throw folder.unreadable(path, e);
        }
    }

    /**
     * Whether a hint names a high version that the log lacks. Kernel would search back from there, with a listing for
     * each thousand versions. A low version is not worth the request that checks it.
     */
    private boolean isFarAhead(LastCheckpoint last) {
        return last.version() > HIGHEST_UNCHECKED_HINT && folder.status(LogFolder.commit(last.version())) == null;
    }

    private BatchSource openParquet(FileStatus file, StructType schema, Resources own) {
        String path = open(file);
        ReplayScope wanted = scope != null ? scope : ReplayScope.everything();
        try {
            ParquetFile parquet = ParquetFile.open(folder.storage().open(path, file.getSize()));
            try {
                checkStamp(FooterValues.of(parquet, CheckpointStamp.KEY));
                StructType columns = ParsedStatistics.added(wanted.columns(schema), parquet);
                return new CheckpointRows(
                        parquet, columns, wanted.partitions(), folder.storage().requestsAtOnce() > 1, own);
            } catch (RuntimeException e) {
                parquet.close();
                throw e;
            }
        } catch (IOException | IllegalArgumentException e) {
            throw folder.unreadable(path, e);
        }
    }

    private void checkStamp(@Nullable String stamp) {
        checkpointIsStamped = stamp != null;
        if (stamp != null && openCheckpoint != null) {
            long version = LogFolder.version(openCheckpoint);
            CheckpointStamp.check(stamp, version, findListed(LogFolder.commit(version)), folder);
        }
    }
}
