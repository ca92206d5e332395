package dev.silt.compaction.rewrite;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.FileFactory;
import dev.silt.table.write.PartitionWriter;
import dev.silt.table.write.WriteSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The layout of plain compaction: it rewrites files to the target size, in the table's sort order if it has one. */
public record BinPacking(RewriteSettings goal) implements Layout {
    /** The tags of Z-ordered files start with this. */
    public static final String ZORDER_TAGS = "silt.zorder.";

    /**
     * The input size of a bin, in target file sizes. Its rows are spread over equal files, which are within 5% of the
     * target if there are ten or more. The rest is a margin, since merged data is smaller than its input.
     */
    private static final int TARGETS_PER_BIN = 24;

    /** The shares of the memory budget for sorting and for writing. The rest is for reading ahead. */
    public static final double SORTER_SHARE = 0.55;

    public static final double WRITER_SHARE = 0.3;

    @Override
    public boolean considers(DataFile file) {
        return goal.needsPurge(file) || (!isClustered(file) && (goal.isSmall(file) || goal.isOversized(file)));
    }

    @Override
    public List<Bin> plan(List<DataFile> partition) {
        List<Bin> bins = new ArrayList<>();
        List<DataFile> picked = new ArrayList<>();
        for (DataFile file : partition) {
            if (considers(file) && isClustered(file)) {
                bins.add(new Bin(List.of(file)));
            } else if (considers(file)) {
                picked.add(file);
            }
        }
        for (Bin bin : goal.bins(picked, (double) TARGETS_PER_BIN * goal.target())) {
            DataFile first = bin.files().get(0);
            if (bin.files().size() > 1 || goal.isOversized(first) || goal.needsPurge(first)) {
                bins.add(bin);
            }
        }
        return bins;
    }

    /** Merges the small files among the output. Tiny files can shrink so much that several bins each leave one. */
    @Override
    public List<Bin> replan(List<DataFile> made) {
        return plan(made.stream().filter(goal::isSmall).toList());
    }

    @Override
    public List<DataFile> rewrite(Bin bin, Storage storage, Resources resources) {
        DataFile first = bin.files().get(0);
        RowSource rows = new BinReader(bin, goal.spec(), storage, resources);
        if (!isClustered(first)) {
            return pack(rows, goal.spec(), storage, resources);
        }
        // A clustered file is rewritten only to drop its deleted rows, in a bin of its own. It stays one file with the
        // same row order and tags, so that it remains clustered.
        WriteSpec spec = goal.spec().withOrder(List.of()).withTargetFileSize(ParquetWriter.UNLIMITED);
        return pack(rows, spec, storage, resources).stream()
                .map(file -> file.withTags(first.tags()).withClusteringProvider(first.clusteringProvider()))
                .toList();
    }

    /** Writes rows, in the spec's order, into equal files of about its target size. */
    public static List<DataFile> pack(RowSource rows, WriteSpec spec, Storage storage, Resources resources) {
        long budget = resources.budget().total();
        double share = spec.order().isEmpty() ? SORTER_SHARE + WRITER_SHARE : WRITER_SHARE;
        try (PartitionWriter writer = new FileFactory(spec, storage)
                .open(rows.partitionValues(), (long) (budget * share), resources.workers())) {
            writer.rows().expectRows(rows.rows());
            if (spec.order().isEmpty()) {
                rows.forEach(batch -> writer.rows().write(Slice.of(batch.asStruct())));
            } else {
                try (Sorter sorter =
                        new Sorter(spec.dataSchema(), spec.order(), (long) (budget * SORTER_SHARE), resources)) {
                    rows.forEach(batch -> sorter.add(Slice.of(batch.asStruct())));
                    sorter.drain(writer.rows()::write);
                }
            }
            return writer.finish();
        }
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of("zOrderBy", "[]", "auto", "false");
    }

    /** Whether a file's rows were chosen by a Z-order or by clustering, Silt's or Spark's. */
    public static boolean isClustered(DataFile file) {
        return file.clusteringProvider() != null
                || file.tags().keySet().stream().anyMatch(tag -> tag.startsWith(ZORDER_TAGS) || tag.equals("ZCUBE_ID"));
    }
}
