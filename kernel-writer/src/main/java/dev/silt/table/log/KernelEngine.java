package dev.silt.table.log;

import dev.silt.columnar.task.Resources;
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
 * Lets Kernel list and read a log, and nothing else, with no Hadoop class. Kernel sees every table at {@link #ROOT}, so
 * that a real location never meets its URI handling.
 */
final class KernelEngine implements Engine, FileSystemClient, JsonHandler, ParquetHandler {
    static final String ROOT = "/silt-table";

    private final LogFolder folder;
    private final Supplier<Resources> resources;
    private final Map<String, FileInfo> listed = new HashMap<>();
    private LogReadAhead readAhead;

    KernelEngine(LogFolder folder, Supplier<Resources> resources) {
        this.folder = folder;
        this.resources = resources;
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

    /** Announces the files that Kernel will ask for, one at a time, in this order. */
    void expect(List<FileStatus> files) {
        readAhead = new LogReadAhead(
                folder.storage(),
                files.stream()
                        .filter(file -> file.getPath().endsWith(".json"))
                        .map(this::listed)
                        .toList());
    }

    @Override
    public CloseableIterator<FileStatus> listFrom(String path) {
        // Kernel lists from a version and a dot, which is the name of no file.
        List<FileStatus> files = new ArrayList<>();
        for (FileInfo file : folder.listAfter(path.substring(path.lastIndexOf('/') + 1))) {
            listed.put(file.path(), file);
            files.add(FileStatus.of(ROOT + "/" + file.path(), file.size(), file.modificationTime()));
        }
        return Utils.toCloseableIterator(files.iterator());
    }

    @Override
    public CloseableIterator<ColumnarBatch> readJsonFiles(
            CloseableIterator<FileStatus> files, StructType schema, Optional<Predicate> predicate) throws IOException {
        List<ColumnarBatch> batches = new ArrayList<>();
        for (FileStatus file : files.toInMemoryList()) {
            String path = storagePath(file.getPath());
            List<@Nullable Object> lines;
            try {
                lines = Json.readLazily(readAhead.read(path));
            } catch (NoSuchFileException missing) {
                throw new FileNotFoundException(folder.storage().location(path) + " is missing");
            } catch (IOException e) {
                throw folder.unreadable(path, e);
            }
            if (lines.isEmpty() && path.equals(LogFolder.LAST_CHECKPOINT)) {
                // A power cut can leave the hint empty, and Kernel would wait for it to fill.
                throw new FileNotFoundException(path);
            }
            if (lines.isEmpty()) {
                throw folder.empty(path);
            }
            batches.add(KernelBatch.ofJson(schema, lines));
        }
        return Utils.toCloseableIterator(batches.iterator());
    }

    @Override
    public CloseableIterator<FileReadResult> readParquetFiles(
            CloseableIterator<FileStatus> files, StructType schema, Optional<Predicate> predicate) {
        return new CheckpointReader(folder, files.toInMemoryList(), schema, resources.get());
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
        throw onlyReadsLogs();
    }

    @Override
    public CloseableIterator<ByteArrayInputStream> readFiles(CloseableIterator<FileReadRequest> requests) {
        throw onlyReadsLogs();
    }

    @Override
    public FileStatus getFileStatus(String path) {
        throw onlyReadsLogs();
    }

    @Override
    public boolean mkdirs(String path) {
        throw onlyReadsLogs();
    }

    @Override
    public boolean delete(String path) {
        throw onlyReadsLogs();
    }

    @Override
    public void copyFileAtomically(String source, String target, boolean overwrite) {
        throw onlyReadsLogs();
    }

    @Override
    public ColumnarBatch parseJson(ColumnVector json, StructType schema, Optional<ColumnVector> selection) {
        throw onlyReadsLogs();
    }

    @Override
    public void writeJsonFileAtomically(String path, CloseableIterator<Row> rows, boolean overwrite) {
        throw onlyReadsLogs();
    }

    @Override
    public CloseableIterator<DataFileStatus> writeParquetFiles(
            String directory, CloseableIterator<FilteredColumnarBatch> batches, List<Column> statisticsColumns) {
        throw onlyReadsLogs();
    }

    @Override
    public void writeParquetFileAtomically(String path, CloseableIterator<FilteredColumnarBatch> batches) {
        throw onlyReadsLogs();
    }

    private static UnsupportedOperationException onlyReadsLogs() {
        return new UnsupportedOperationException("This engine only lists and reads a log.");
    }
}
