package dev.silt.zorder;

import dev.silt.columnar.compute.Buckets;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.sort.BlockFormat;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.BinReader;
import dev.silt.compaction.rewrite.DistributedRewrite;
import dev.silt.compaction.rewrite.RowSource;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.TableScan;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Divides the Z-order of one bin among several machines, along the top levels of its curve. Each cell at that level is
 * then Z-ordered like a whole bin, starting with the column that the next level would split on, so the files are cut as
 * one machine would cut them.
 *
 * @param cells a power of two, so that all cells are on one level of the curve
 * @param rows the live rows of the whole bin
 * @param cube the id that the files of all cells carry
 */
record CubeDivision(
        ZOrderLayout layout,
        Map<String, @Nullable String> partitionValues,
        int cells,
        long rows,
        long bytes,
        String cube)
        implements DistributedRewrite {
    /** The number of ranks of each column. It is high because neighbouring cells overlap by one rank. */
    private static final int BOUNDS = 1 << 14;

    @Override
    public List<byte[]> sample(Bin part, Storage storage, Resources resources) {
        Sampler sampler = CubeWriter.sampler(rows, cells, resources);
        new BinReader(part, layout.spec(), storage, resources).forEach(layout.columns(), sampler::add);
        List<Vector> sample = sampler.sample();
        return sample.isEmpty()
                ? List.of()
                : List.of(BlockFormat.write(Slice.of(
                        new StructVector(sampleSchema(storage), sample.get(0).size(), sample, null))));
    }

    @Override
    public void scatter(Bin part, List<byte[]> samples, Storage storage, Resources resources, Consumer<Block> out) {
        StructType schema = sampleSchema(storage);
        StructVector sample = (StructVector) Concat.of(
                schema,
                samples.stream()
                        .map(block -> Slice.of(BlockFormat.read(schema, block)))
                        .toList());
        Ranking ranking = new Ranking(layout.columns(), sample.fields(), BOUNDS, resources.workers());
        Curve curve = ranking.curve(cells);
        new BinReader(part, layout.spec(), storage, resources).forEach(batch -> {
            if (batch.size() == 0) {
                return;
            }
            Buckets buckets = Buckets.of(curve.cells(ranking.ranks(batch)), 0, batch.size(), cells - 1);
            for (int cell = 0; cell < cells; cell++) {
                if (buckets.size(cell) > 0) {
                    Vector own =
                            Gather.rows(batch.asStruct(), buckets.rows(), buckets.start(cell), buckets.start(cell + 1));
                    out.accept(new Block(cell, own.size(), BlockFormat.write(Slice.of(own))));
                }
            }
        });
    }

    @Override
    public List<DataFile> write(long cellRows, Iterable<byte[]> blocks, Storage storage, Resources resources) {
        List<ColumnPath> turned = new ArrayList<>(layout.columns());
        Collections.rotate(turned, -Integer.numberOfTrailingZeros(cells));
        long cellBytes = (long) ((double) bytes * cellRows / rows);
        RowSource cell =
                new Cell(partitionValues, cellRows, cellBytes, layout.spec().dataSchema(), blocks);
        return layout.write(cell, turned, cube, storage, resources);
    }

    private StructType sampleSchema(Storage storage) {
        return new TableScan(layout.spec().metadata(), storage, layout.columns(), Expressions.TRUE).schema();
    }

    private record Cell(
            Map<String, @Nullable String> partitionValues,
            long rows,
            long bytes,
            StructType schema,
            Iterable<byte[]> blocks)
            implements RowSource {
        @Override
        public void forEach(Consumer<Batch> out) {
            blocks.forEach(block -> out.accept(new Batch((StructVector) BlockFormat.read(schema, block), null)));
        }
    }
}
