package dev.silt.zorder;

import static dev.silt.compaction.rewrite.BinPacking.SORTER_SHARE;
import static dev.silt.compaction.rewrite.BinPacking.WRITER_SHARE;

import dev.silt.columnar.compute.Buckets;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.io.DiscardingOutputFile;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.parquet.write.RunSplitter;
import dev.silt.columnar.parquet.write.WrittenFile;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.compaction.rewrite.RowSource;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.FileFactory;
import dev.silt.table.write.PartitionWriter;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows in Z-order: fits a curve to a sample, sorts the rows along it, and ends a file with each cell. */
final class CubeWriter {
    /**
     * The name of the sort key, a row's position on the curve. It is empty, so it cannot clash with a column of the
     * table.
     */
    private static final String PLACE = "";

    /** With this many sampled rows in a cell, its real number of rows is within a few percent of its share. */
    private static final int SAMPLE_PER_CELL = 2048;

    private static final int MIN_SAMPLE = 1 << 16;
    private static final int MAX_CELLS = 1 << 14;
    private static final int MOST_TRIAL_CELLS = 3;

    /**
     * Rows are ordered only down to runs of this fraction of a page, since readers cannot skip less than a page. Within
     * a run rows keep their input order, in which ids and times compress far better.
     */
    private static final double STRETCH_PAGES = 0.25;

    private final RowSource source;
    private final WriteSpec spec;
    private final List<ColumnPath> columns;
    private final Storage storage;
    private final Resources resources;
    private final long rows;
    private final long budget;

    CubeWriter(RowSource source, WriteSpec spec, List<ColumnPath> columns, Storage storage, Resources resources) {
        this.source = source;
        this.spec = spec;
        this.columns = columns;
        this.storage = storage;
        this.resources = resources;
        this.rows = source.rows();
        this.budget = resources.budget().total();
    }

    /** A sampler that draws enough of {@code rows} rows to fit a curve of {@code cells} cells. */
    static Sampler sampler(long rows, int cells, Resources resources) {
        return new Sampler(
                rows,
                Math.max(MIN_SAMPLE, (long) cells * SAMPLE_PER_CELL),
                resources.budget().total());
    }

    List<DataFile> write() {
        // With one column the curve is a line, and a plain sort follows it exactly.
        if (columns.size() == 1 || rows == 0) {
            WriteSpec sorted = spec.withOrder(List.of(SortKey.ascending(columns.get(0))));
            return BinPacking.pack(source, sorted, storage, resources);
        }
        int guess = files((double) source.bytes());
        // Enough ranks to tell rows apart along the curve, and to cut files evenly even if all columns rise together.
        int bounds = (int) Math.min(
                Ranker.MAX_BOUNDS, Math.max(Math.pow((double) rows, 1.0 / columns.size()), 64.0 * guess + 256));
        RankedRows ranked =
                new RankedRows(source, spec.dataSchema(), columns, sampler(rows, guess, resources), bounds, resources);
        int files = source.bytes() < spec.targetFileSize() / 2 ? 1 : measureFiles(ranked, guess);
        return write(ranked, ranked.ranking().curve(files));
    }

    /**
     * Finds the number of files by encoding a few cells as a trial. The new order changes how well rows compress, and a
     * cell cannot be split once the rows are sorted.
     */
    private int measureFiles(RankedRows ranked, int guess) {
        int measured = files(trialBytesPerRow(ranked, guess) * rows);
        boolean near = measured < 2 * guess && guess < 2 * measured;
        return near || measured == 1 ? measured : files(trialBytesPerRow(ranked, measured) * rows);
    }

    private double trialBytesPerRow(RankedRows ranked, int files) {
        // Each row group is compressed on its own, so a trial cell need be no larger than a row group.
        double rowGroups = Math.max(
                (double) rows / spec.parquet().rowGroupRows(), source.bytes() * 8 / (budget * WRITER_SHARE / 2));
        Curve curve = ranked.ranking().curve((int) Math.min(MAX_CELLS, Math.max(files, rowGroups)));
        int tried = Math.max(1, Math.min(MOST_TRIAL_CELLS, curve.cells() / 8));
        boolean[] isTried = new boolean[curve.cells()];
        for (int i = 0; i < tried; i++) {
            isTried[(2 * i + 1) * curve.cells() / (2 * tried)] = true;
        }
        try (ParquetWriter writer = new ParquetWriter(
                new WriteSchema(spec.dataSchema()),
                spec.parquet(),
                ParquetWriter.UNLIMITED,
                (long) (budget * WRITER_SHARE),
                resources.workers(),
                DiscardingOutputFile::new)) {
            writeCells(ranked, curve, isTried, writer);
            List<WrittenFile> written = writer.finish();
            long triedRows = written.stream().mapToLong(WrittenFile::rows).sum();
            return triedRows == 0
                    ? (double) source.bytes() / rows
                    : (double) written.stream().mapToLong(WrittenFile::bytes).sum() / triedRows;
        }
    }

    private List<DataFile> write(RankedRows ranked, Curve curve) {
        try (PartitionWriter writer = new FileFactory(spec, storage)
                .open(source.partitionValues(), (long) (budget * WRITER_SHARE), resources.workers())) {
            writeCells(ranked, curve, null, writer.rows());
            return writer.finish();
        }
    }

    /** Writes the cells that are {@code wanted}, or all if that is null. */
    private void writeCells(RankedRows ranked, Curve curve, boolean @Nullable [] wanted, ParquetWriter writer) {
        StructType schema = ranked.partSchema().add(PLACE, LongType.LONG, false);
        long[] cellRows = new long[curve.cells()];
        int bits = curve.bitsFor(
                (double) rows / curve.cells() / (STRETCH_PAGES * spec.parquet().pageRows()));
        long memory = (long) (budget * SORTER_SHARE);
        try (Sorter sorter = new Sorter(schema, List.of(SortKey.ascending(ColumnPath.of(PLACE))), memory, resources)) {
            EarlySpills runs = new EarlySpills(sorter, memory, wanted == null ? rows : 0);
            ranked.forEach(part -> place(part, curve, bits, wanted, schema), placed -> {
                Arrays.setAll(
                        cellRows, cell -> cellRows[cell] + placed.buckets().size(cell));
                sorter.add(Slice.of(placed.rows()));
                runs.added(placed.rows().size());
            });
            RunSplitter files = new RunSplitter(
                    Arrays.stream(cellRows).filter(count -> count > 0).toArray(),
                    unused -> writer,
                    ParquetWriter::endFile);
            ranked.drain(sorter, Arrays.stream(cellRows).sum(), wanted == null, files);
        }
    }

    private record Placed(StructVector rows, Buckets buckets) {}

    /** Puts a batch's rows of each cell side by side, so that the sort later finds a cell's rows in few cache lines. */
    private static Placed place(
            RankedRows.Part part, Curve curve, int bits, boolean @Nullable [] wanted, StructType schema) {
        int[] cells = curve.cells(part.ranks());
        if (wanted != null) {
            for (int row = 0; row < cells.length; row++) {
                cells[row] = wanted[cells[row]] ? cells[row] : curve.cells();
            }
        }
        Buckets buckets = Buckets.of(cells, 0, cells.length, curve.cells());
        int count = buckets.start(curve.cells());
        int[][] ranks = Arrays.stream(part.ranks())
                .map(column -> pick(column, buckets.rows(), count))
                .toArray(int[][]::new);
        boolean inPlace = curve.cells() == 1 && count == cells.length;
        List<Vector> vectors = new ArrayList<>(
                (inPlace ? part.batch() : Gather.rows(part.batch(), buckets.rows(), 0, count)).columns());
        vectors.add(LongVector.of(LongType.LONG, curve.places(ranks, pick(cells, buckets.rows(), count), bits)));
        return new Placed(new StructVector(schema, count, vectors, null), buckets);
    }

    private static int[] pick(int[] values, int[] rows, int count) {
        int[] picked = new int[count];
        Gather.ints(values, rows, 0, count, picked, 0);
        return picked;
    }

    private int files(double bytes) {
        return (int) Math.max(1, Math.min(MAX_CELLS, Math.round(bytes / spec.targetFileSize() + 0.1)));
    }
}
