package dev.silt.compaction.health;

import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.table.log.FileSink;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.schema.ColumnMapping;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sums up the live files as they stream past. It holds a sample of them, and a few numbers for each partition. */
final class FileCensus implements FileSink {
    private static final long SMALLEST_CLASS = 16 << 10;
    private static final int CLASSES = 25;

    /** The name of each partition column by its key in the log. They differ under column mapping. */
    private final Map<String, String> columnNames = new HashMap<>();

    private final long targetFileSize;
    private final String zOrderTag;
    private final FileSample sample;
    private final Map<Map<String, @Nullable String>, PartitionTotals> partitions = new HashMap<>();
    private final long[] classFiles = new long[CLASSES];
    private final long[] classBytes = new long[CLASSES];
    private long storedRows;
    private boolean lacksRowCounts;
    private long deletedRows;
    private boolean allZOrdered;

    /** The totals of one partition. The counts of small and large files leave out clustered and Z-ordered files. */
    static final class PartitionTotals {
        final Map<String, @Nullable String> values;
        final String name;
        long files;
        long bytes;

        /** Under half the target size. */
        long smallFiles;

        /** Over twice the target size. */
        long largeFiles;

        private PartitionTotals(Map<String, @Nullable String> values, Map<String, String> columnNames) {
            this.values = values;
            name = values.entrySet().stream()
                    .map(column -> columnNames.getOrDefault(column.getKey(), column.getKey()) + "="
                            + Objects.requireNonNullElse(column.getValue(), "NULL"))
                    .sorted()
                    .collect(Collectors.joining("/"));
        }
    }

    /** {@code zOrderTag} is the value of the tag that {@link #allZOrdered} looks for. */
    FileCensus(TableMetadata table, int sampleSize, String zOrderTag) {
        List<String> keys = new ColumnMapping(table).partitionKeys();
        for (int i = 0; i < keys.size(); i++) {
            columnNames.put(keys.get(i), table.partitionColumns().get(i));
        }
        targetFileSize = table.properties().targetFileSize();
        this.zOrderTag = zOrderTag;
        sample = new FileSample(sampleSize);
    }

    @Override
    public void reset() {
        sample.reset();
        partitions.clear();
        Arrays.fill(classFiles, 0);
        Arrays.fill(classBytes, 0);
        storedRows = 0;
        lacksRowCounts = false;
        deletedRows = 0;
        allZOrdered = true;
    }

    @Override
    public void accept(List<DataFile> files) {
        sample.addAll(files);
        files.forEach(this::count);
    }

    List<DataFile> sample() {
        return sample.files();
    }

    long files() {
        return Arrays.stream(classFiles).sum();
    }

    long bytes() {
        return Arrays.stream(classBytes).sum();
    }

    /** The number of rows including deleted ones, or null if a file has no statistics. */
    @Nullable
    Long storedRows() {
        return lacksRowCounts ? null : storedRows;
    }

    long deletedRows() {
        return deletedRows;
    }

    boolean allZOrdered() {
        return allZOrdered;
    }

    /** Largest first. */
    List<PartitionTotals> partitionsBySize() {
        return partitions.values().stream()
                .sorted(Comparator.<PartitionTotals>comparingLong(partition -> -partition.bytes)
                        .thenComparing(partition -> partition.name))
                .toList();
    }

    /** Counts the files by size, in buckets that grow fourfold, from the smallest file's bucket to the largest's. */
    List<TableHealth.SizeClass> histogram() {
        int[] used = IntStream.range(0, CLASSES).filter(i -> classFiles[i] > 0).toArray();
        return used.length == 0
                ? List.of()
                : IntStream.rangeClosed(used[0], used[used.length - 1])
                        .mapToObj(i -> new TableHealth.SizeClass(
                                i == 0 ? 0 : end(i - 1), end(i), classFiles[i], classBytes[i]))
                        .toList();
    }

    private void count(DataFile file) {
        PartitionTotals partition =
                partitions.computeIfAbsent(file.partitionValues(), values -> new PartitionTotals(values, columnNames));
        partition.files++;
        partition.bytes += file.size();
        if (!BinPacking.isClustered(file)) {
            partition.smallFiles += file.size() < targetFileSize / 2 ? 1 : 0;
            partition.largeFiles += file.size() / 2 > targetFileSize ? 1 : 0;
        }
        int sizeClass = 0;
        while (sizeClass < CLASSES - 1 && file.size() >= end(sizeClass)) {
            sizeClass++;
        }
        classFiles[sizeClass]++;
        classBytes[sizeClass] += file.size();
        long rows = lacksRowCounts ? -1 : new LogStatistics(file).rows();
        lacksRowCounts = rows < 0;
        storedRows += rows;
        deletedRows += file.deletionVector() == null ? 0 : file.deletionVector().cardinality();
        allZOrdered &= file.tags().containsValue(zOrderTag);
    }

    private static long end(int sizeClass) {
        return SMALLEST_CLASS << (2 * sizeClass);
    }
}
