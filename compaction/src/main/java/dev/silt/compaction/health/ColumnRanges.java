package dev.silt.compaction.health;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.ValueText;
import dev.silt.table.log.FileSink;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.ColumnBounds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column's minimum and maximum in each of some files, mapped to numbers so that overlaps can be measured and drawn.
 */
final class ColumnRanges {
    private static final int MOST_TILES = 2000;

    private final OrderedColumn column;
    private final List<Bounds> bounds;
    private final double[] from;
    private final double[] to;
    /** The indexes of the files whose statistics have a usable minimum and maximum. */
    private final int[] withRange;

    private final long allNull;

    private ColumnRanges(OrderedColumn column, List<Bounds> bounds) {
        this.column = column;
        this.bounds = bounds;
        Scale scale = new Scale(bounds.stream()
                .flatMap(file -> Stream.concat(Stream.ofNullable(file.min()), Stream.ofNullable(file.max())))
                .toList());
        from = bounds.stream().mapToDouble(file -> scale.position(file.min())).toArray();
        to = bounds.stream().mapToDouble(file -> scale.position(file.max())).toArray();
        withRange = IntStream.range(0, from.length).filter(this::hasRange).toArray();
        allNull = IntStream.range(0, from.length)
                .filter(file -> !hasRange(file))
                .mapToObj(bounds::get)
                .filter(file -> file.rows() >= 0 && file.nulls() == file.rows())
                .count();
    }

    static List<ColumnRanges> of(List<OrderedColumn> columns, List<DataFile> files, ColumnBounds source) {
        List<List<Bounds>> byFile = new ArrayList<>();
        for (DataFile file : files) {
            byFile.add(columns.stream()
                    .map(OrderedColumn::path)
                    .map(source.of(file))
                    .toList());
        }
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new ColumnRanges(
                        columns.get(i), byFile.stream().map(file -> file.get(i)).toList()))
                .toList();
    }

    /** The map of a sample of one partition's files, or null if none has a range on both columns. */
    static @Nullable RangeMap map(
            FileCensus.PartitionTotals partition, TableState state, List<OrderedColumn> axes, ColumnBounds source) {
        FileSample sample = new FileSample(MOST_TILES);
        state.read(FileSink.of(
                partition.values::equals,
                sample::reset,
                files -> sample.addAll(files.stream()
                        .filter(file -> file.partitionValues().equals(partition.values))
                        .toList())));
        List<DataFile> drawn = sample.files();
        List<ColumnRanges> ranges = of(axes, drawn, source);
        ColumnRanges x = ranges.get(0);
        ColumnRanges y = ranges.get(1);
        int[] both = Arrays.stream(x.withRange).filter(y::hasRange).toArray();
        if (both.length == 0) {
            return null;
        }
        Extent across = x.extent(both);
        Extent up = y.extent(both);
        List<RangeMap.Tile> tiles = Arrays.stream(both)
                .mapToObj(i -> new RangeMap.Tile(
                        drawn.get(i).storagePath(), drawn.get(i).size(), x.span(i, across), y.span(i, up)))
                .toList();
        return new RangeMap(
                partition.name,
                x.axis(across, partition.files),
                y.axis(up, partition.files),
                tiles,
                partition.files - both.length);
    }

    double shareWithBounds() {
        return from.length == 0 ? 0 : (withRange.length + allNull) / (double) from.length;
    }

    /**
     * Estimates the share of all files that an equality filter on this column must read. It averages over the midpoints
     * of the files' ranges, which follow the data's skew as evenly spaced values would not.
     *
     * @param total the number of files of which these are a sample
     */
    double shareRead(long total) {
        long alwaysRead = from.length - withRange.length - allNull;
        if (withRange.length == 0) {
            return from.length == 0 ? 0 : alwaysRead / (double) from.length;
        }
        double[] starts = Arrays.stream(withRange)
                .mapToDouble(file -> from[file])
                .sorted()
                .toArray();
        double[] ends =
                Arrays.stream(withRange).mapToDouble(file -> to[file]).sorted().toArray();
        double[] middles = Arrays.stream(withRange)
                .mapToDouble(file -> from[file] / 2 + to[file] / 2)
                .sorted()
                .toArray();
        long matches = 0;
        int started = 0;
        int ended = 0;
        for (double middle : middles) {
            while (started < starts.length && starts[started] <= middle) {
                started++;
            }
            while (ended < ends.length && ends[ended] < middle) {
                ended++;
            }
            matches += started - ended;
        }
        // A midpoint always falls in its own file, so only the matches in other files are scaled up from the sample to
        // the table.
        double others = (matches / (double) withRange.length - 1 + alwaysRead) / Math.max(1, from.length - 1);
        return (1 + others * (total - 1)) / total;
    }

    /** The files with the least and the greatest value. */
    private record Extent(int first, int last) {}

    private Extent extent(int[] files) {
        int first = files[0];
        int last = files[0];
        for (int file : files) {
            first = from[file] < from[first] ? file : first;
            last = to[file] > to[last] ? file : last;
        }
        return new Extent(first, last);
    }

    private RangeMap.Axis axis(Extent extent, long total) {
        return new RangeMap.Axis(
                column.name(),
                text(bounds.get(extent.first()).min()),
                text(bounds.get(extent.last()).max()),
                shareRead(total));
    }

    private RangeMap.Span span(int file, Extent extent) {
        // Halved, so that the distance between any two doubles is finite.
        double origin = from[extent.first()] / 2;
        double length = to[extent.last()] / 2 - origin;
        return new RangeMap.Span(
                length == 0 ? 0 : (from[file] / 2 - origin) / length,
                length == 0 ? 1 : (to[file] / 2 - origin) / length,
                text(bounds.get(file).min()),
                text(bounds.get(file).max()));
    }

    private String text(@Nullable Object value) {
        return ValueText.quote(column.type(), value);
    }

    private boolean hasRange(int file) {
        return Double.isFinite(from[file]) && Double.isFinite(to[file]) && from[file] <= to[file];
    }
}
