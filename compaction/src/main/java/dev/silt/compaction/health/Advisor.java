package dev.silt.compaction.health;

import dev.silt.columnar.compute.TypeNames;
import dev.silt.compaction.health.TableHealth.Advice;
import dev.silt.table.model.TableMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds problems in a table's file layout, and suggests the {@code silt} command that fixes each. */
final class Advisor {
    private static final int MANY_PARTITIONS = 100;
    private static final long SMALL_PARTITION = 16 << 20;
    private static final double MANY_DELETED = 0.1;

    private final String location;
    private final TableMetadata metadata;
    private final List<FileCensus.PartitionTotals> partitions;
    private final List<Advice> advice = new ArrayList<>();

    Advisor(String location, TableMetadata metadata, List<FileCensus.PartitionTotals> partitions) {
        this.location = location;
        this.metadata = metadata;
        this.partitions = partitions;
    }

    /**
     * Returns the advice.
     *
     * @param rows the stored rows including deleted ones, or null if unknown
     * @param filtered the files' ranges on two columns that queries filter on, or null to give no advice on Z-order
     */
    List<Advice> advise(@Nullable Long rows, long deletedRows, @Nullable RangeMap filtered) {
        fileSizes();
        partitionSizes();
        if (rows != null && deletedRows > rows * MANY_DELETED) {
            advice.add(new Advice(
                    Figures.percent(deletedRows / (double) rows)
                            + " of the stored rows are deleted, and are still read.",
                    ShellLine.of("optimize", location, "--purge")));
        }
        if (filtered != null) {
            order(filtered);
        }
        return advice;
    }

    private void fileSizes() {
        long target = metadata.properties().targetFileSize();
        long small = 0;
        long large = 0;
        for (FileCensus.PartitionTotals partition : partitions) {
            small += partition.smallFiles > 1 ? partition.smallFiles : 0;
            large += partition.largeFiles;
        }
        String size = " the target size of " + Figures.size(target);
        if (small > 0) {
            advice.add(new Advice(
                    "Merge " + Figures.count(small, "file") + " of under half" + size + ".",
                    ShellLine.of("optimize", location)));
        }
        if (large > 0) {
            advice.add(new Advice(
                    "Split " + Figures.count(large, "file") + " of over twice" + size + ".",
                    ShellLine.of("optimize", location)));
        }
    }

    private void partitionSizes() {
        long[] sizes = partitions.stream()
                .mapToLong(partition -> partition.bytes)
                .sorted()
                .toArray();
        if (sizes.length < MANY_PARTITIONS || sizes[sizes.length / 2] >= SMALL_PARTITION) {
            return;
        }
        String keys =
                metadata.partitionColumns().stream().map(TypeNames::identifier).collect(Collectors.joining(","));
        String rows = location.substring(location.lastIndexOf('/') + 1) + "-rows.parquet";
        advice.add(new Advice(
                "Half of the " + Figures.count(sizes.length, "partition") + " hold "
                        + Figures.size(sizes[sizes.length / 2])
                        + " or less, and no file can span two. A copy that is sorted instead prunes with far fewer files.",
                ShellLine.of("read", location, "--format", "parquet", "--output", "./" + rows) + " && "
                        + ShellLine.of("write", location + "-sorted", "./" + rows, "--sort-by", keys)));
    }

    private void order(RangeMap map) {
        int files = map.tiles().size();
        RangeMap.Axis worst = map.x().shareRead() > map.y().shareRead() ? map.x() : map.y();
        // A Z-order on two columns reads about the square root of the files.
        if (worst.shareRead() > 2 / Math.sqrt(files)) {
            advice.add(new Advice(
                    "A filter on one value of " + worst.column() + " reads " + Figures.percent(worst.shareRead())
                            + (map.partition().isEmpty() ? " of the files." : " of the largest partition's files."),
                    ShellLine.of(
                            "optimize",
                            location,
                            "--zorder-by",
                            map.x().column() + "," + map.y().column())));
        }
    }
}
