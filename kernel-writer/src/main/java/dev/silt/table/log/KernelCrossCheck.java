package dev.silt.table.log;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.table.engine.StorageEngine;
import dev.silt.table.engine.StoredPath;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.storage.FilePaths;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultFileSystemClient;
import io.delta.kernel.defaults.engine.DefaultJsonHandler;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a version with Delta Kernel's public API and default handlers, so that verify can compare the result with
 * Silt's.
 *
 * <p>Kernel keeps an object for each file in the commits after the checkpoint. If those would exceed the memory budget,
 * the files are split by a hash of their names, and Kernel reads one share in each of several passes.
 */
final class KernelCrossCheck extends StorageEngine {
    /** Kernel's heap for a file, relative to the length of its line in a commit. */
    private static final int HEAP_PER_JSON_BYTE = 2;

    private final TableLog log;
    private final int passes;
    private int pass;

    private KernelCrossCheck(TableLog log, int passes) {
        super(path -> new StoredPath(log.storage(), LogEngine.storagePath(path)), log.resources());
        this.log = log;
        this.passes = passes;
    }

    /**
     * How Kernel's reading of a version differs from Silt's, or null if it does not.
     *
     * @param commitBytes the size of the commits after the version's checkpoint
     */
    static @Nullable String differenceFrom(
            TableState state, FileDigest files, TableLog log, long commitBytes, Resources resources) {
        int passes = Math.toIntExact(
                1 + commitBytes * HEAP_PER_JSON_BYTE / resources.budget().total());
        KernelCrossCheck engine = new KernelCrossCheck(log, passes);
        SnapshotBuilder builder = TableManager.loadSnapshot(LogEngine.ROOT).atVersion(state.version());
        if (CommitStores.isCatalog(log.storage())) {
            builder = builder.withMaxCatalogVersion(state.version());
        }
        Snapshot snapshot = builder.build(engine);
        TableMetadata metadata = state.metadata();
        if (!snapshot.getSchema().fieldNames().equals(metadata.schema().fieldNames())
                || !snapshot.getPartitionColumnNames().equals(metadata.partitionColumns())
                || !snapshot.getTableProperties()
                        .entrySet()
                        .containsAll(metadata.configuration().entrySet())) {
            return "other columns, partitioning or properties";
        }
        FileDigest kernels = new FileDigest();
        for (; engine.pass < passes; engine.pass++) {
            engine.scan(snapshot, kernels, resources.workers());
        }
        return files.differenceOf(kernels);
    }

    /**
     * Hides the checksums, so that Kernel does not just repeat what Silt wrote in them, and the checkpoints known to be
     * damaged.
     */
    @Override
    public FileSystemClient getFileSystemClient() {
        return new DefaultFileSystemClient(files()) {
            @Override
            public CloseableIterator<FileStatus> listFrom(String path) {
                return new LogEngine(log.folder(), log.resources(), log.unusableCheckpoints())
                        .listFrom(path)
                        .filter(file -> !file.getPath().endsWith(".crc"));
            }
        };
    }

    @Override
    public JsonHandler getJsonHandler() {
        return new DefaultJsonHandler(files()) {
            @Override
            public CloseableIterator<ColumnarBatch> readJsonFiles(
                    CloseableIterator<FileStatus> commits, StructType schema, Optional<Predicate> predicate)
                    throws IOException {
                return super.readJsonFiles(commits, schema, predicate)
                        .map(batch -> passes == 1 ? batch : share(share(batch, "add"), "remove"));
            }
        };
    }

    private void scan(Snapshot snapshot, FileDigest digest, Workers workers) {
        try (CloseableIterator<FilteredColumnarBatch> batches =
                snapshot.getScanBuilder().build().getScanFiles(this)) {
            while (batches.hasNext()) {
                workers.checkCancelled();
                batches.next().getRows().forEachRemaining(row -> {
                    DataFile file = dataFile(row.getStruct(row.getSchema().indexOf("add")));
                    if (isInPass(file.path())) {
                        digest.add(file.size(), FileDigest.hash(file));
                    }
                });
            }
        } catch (IOException e) {
            throw StorageException.of("read the log of " + log.storage().location(), e);
        }
    }

    private boolean isInPass(String path) {
        // Only the file's name counts, since two actions may spell its folder differently.
        return passes == 1
                || Math.floorMod(
                                LongHashTable.hash(0, FilePaths.decode(path.substring(path.lastIndexOf('/') + 1))),
                                passes)
                        == pass;
    }

    /** The batch with null for the actions of one kind that belong to another pass. */
    private ColumnarBatch share(ColumnarBatch batch, String kind) {
        int index = batch.getSchema().indexOf(kind);
        if (index < 0) {
            return batch;
        }
        StructField field = batch.getSchema().at(index);
        ColumnVector actions = batch.getColumnVector(index);
        ColumnVector paths = actions.getChild(((StructType) field.getDataType()).indexOf("path"));
        ColumnVector kept = new MaskedStructs(actions, row -> !actions.isNullAt(row) && isInPass(paths.getString(row)));
        return batch.withDeletedColumnAt(index).withNewColumn(index, field, kept);
    }

    private static DataFile dataFile(Row add) {
        StructType fields = add.getSchema();
        DeletionVector vector = null;
        if (!add.isNullAt(fields.indexOf("deletionVector"))) {
            Row stored = add.getStruct(fields.indexOf("deletionVector"));
            StructType parts = stored.getSchema();
            vector = new DeletionVector(
                    stored.getString(parts.indexOf("storageType")),
                    stored.getString(parts.indexOf("pathOrInlineDv")),
                    stored.isNullAt(parts.indexOf("offset")) ? null : stored.getInt(parts.indexOf("offset")),
                    stored.getInt(parts.indexOf("sizeInBytes")),
                    stored.getLong(parts.indexOf("cardinality")));
        }
        int partition = fields.indexOf("partitionValues");
        Map<String, @Nullable String> values =
                add.isNullAt(partition) ? Map.of() : VectorUtils.toJavaMap(add.getMap(partition));
        return new DataFile(
                add.getString(fields.indexOf("path")),
                values,
                add.getLong(fields.indexOf("size")),
                0,
                true,
                null,
                Map.of(),
                vector,
                null,
                null,
                null);
    }

    private record MaskedStructs(ColumnVector structs, IntPredicate kept) implements ColumnVector {
        @Override
        public DataType getDataType() {
            return structs.getDataType();
        }

        @Override
        public int getSize() {
            return structs.getSize();
        }

        @Override
        public boolean isNullAt(int row) {
            return !kept.test(row);
        }

        @Override
        public ColumnVector getChild(int ordinal) {
            return structs.getChild(ordinal);
        }

        @Override
        public void close() {
            structs.close();
        }
    }
}
