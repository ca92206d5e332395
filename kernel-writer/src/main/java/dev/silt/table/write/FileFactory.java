package dev.silt.table.write;

import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.task.Workers;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.model.VoidColumns;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.schema.HiddenColumns;
import dev.silt.table.storage.Entropy;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Opens the {@link PartitionWriter}s of one operation, and deletes their files if it fails. Thread-safe. */
public final class FileFactory {
    final WriteSpec spec;
    final WriteSchema schema;
    final FileStatistics statistics;
    final Storage storage;
    final ParquetOptions parquet;
    private final List<String> partitionKeys;
    private final String folder;
    private final int randomPrefixLength;

    public FileFactory(WriteSpec spec, Storage storage) {
        this.spec = spec;
        ColumnMapping mapping = new ColumnMapping(spec.metadata());
        this.schema = new WriteSchema(VoidColumns.forWriting(mapping.forWriting(spec.dataSchema())));
        this.statistics = new FileStatistics(spec.metadata(), spec.statisticsColumns());
        this.parquet = mapping.isOn() ? stored(spec.parquet(), mapping) : spec.parquet();
        this.partitionKeys = mapping.partitionKeys();
        this.folder =
                HiddenColumns.has(spec.metadata().schema(), HiddenColumns.Role.CHANGE_TYPE) ? "_change_data/" : "";
        this.randomPrefixLength = spec.metadata().properties().randomPrefixLength();
        this.storage = storage;
    }

    /**
     * Starts writing rows that are already in the spec's order.
     *
     * @param memory the most bytes of rows to hold
     */
    public PartitionWriter open(Map<String, @Nullable String> partitionValues, long memory, Workers workers) {
        return new PartitionWriter(this, partitionValues, memory, workers);
    }

    /**
     * How many files, up to {@code wanted}, can be open at once in {@code memory} bytes. Each needs heap per column.
     */
    public int affordableFiles(long memory, int wanted) {
        return ParquetWriter.affordableFiles(schema, memory, wanted);
    }

    /** The folder for a new file of a partition, with its final slash unless it is the table's own. */
    String newFolder(Map<String, @Nullable String> partitionValues) {
        if (randomPrefixLength == 0) {
            return folder + PartitionValues.folder(partitionKeys, partitionValues);
        }
        StringBuilder path = new StringBuilder(folder);
        for (int i = 0; i < randomPrefixLength; i++) {
            path.append(Character.forDigit(Entropy.RANDOM.nextInt(Character.MAX_RADIX), Character.MAX_RADIX));
        }
        return path.append('/').toString();
    }

    /** The sort order, by the columns' physical names. */
    public List<SortKey> storedOrder() {
        return parquet.sortedBy();
    }

    /** Deletes uncommitted files. It logs a failure instead of throwing, so as not to hide the error that led here. */
    public static void discard(Storage storage, Collection<String> paths) {
        // An interrupt would close the channels that the clean-up needs.
        boolean interrupted = Thread.interrupted();
        try {
            storage.delete(paths);
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(FileFactory.class)
                    .warn(
                            "Could not delete {} uncommitted files in {}; vacuum will.",
                            paths.size(),
                            storage.location(),
                            e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static ParquetOptions stored(ParquetOptions options, ColumnMapping mapping) {
        return options.withSortedBy(options.sortedBy().stream()
                        .map(key -> new SortKey(mapping.storedPath(key.column()), key.descending(), key.nullsFirst()))
                        .toList())
                .withBloomFilters(
                        options.bloomFilters().stream().map(mapping::storedPath).collect(Collectors.toSet()));
    }
}
