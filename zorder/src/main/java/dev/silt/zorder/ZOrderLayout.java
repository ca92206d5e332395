package dev.silt.zorder;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.BinReader;
import dev.silt.compaction.rewrite.DistributedRewrite;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.compaction.rewrite.RewriteSettings;
import dev.silt.compaction.rewrite.RowSource;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Json;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.WriteSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Picks the files to Z-order. The files that one rewrite makes form a cube, and carry its id and columns as tags.
 *
 * @param columns spelled as in the schema
 */
record ZOrderLayout(RewriteSettings goal, List<ColumnPath> columns, boolean full, CubeTags marks) implements Layout {

    /**
     * The most bytes in a cube. Larger cubes prune better, but a cube is rewritten as a unit, so more work is lost if
     * it conflicts.
     */
    private static final double CUBE_BYTES = 32.0 * (1 << 30);

    private static final int CUBE_FILES = 2048;
    /** A cell of a divided cube is cut into a whole number of files, so with fewer they would stray from the target size. */
    private static final int FILES_PER_CELL = 4;

    @Override
    public List<Bin> plan(List<DataFile> partition) {
        String wanted = marks.text(columns);
        List<DataFile> picked = new ArrayList<>();
        Map<String, List<DataFile>> cubes = new LinkedHashMap<>();
        for (DataFile file : partition) {
            if (!marks.mayRewrite(file, wanted, full || goal.needsPurge(file))) {
                continue;
            }
            String cube = marks.cube(file, wanted);
            if (full || cube == null || goal.needsPurge(file)) {
                picked.add(file);
            } else {
                cubes.computeIfAbsent(cube, unused -> new ArrayList<>()).add(file);
            }
        }
        if (picked.isEmpty()) {
            return List.of();
        }
        // Add only cubes that are at most twice the size of what is already picked. A row's cube then grows by at least
        // half with each rewrite, so a row is rewritten a logarithmic number of times.
        double cubeBytes = Math.min(CUBE_BYTES, (double) CUBE_FILES * goal.target());
        long bytes = DataFile.totalSize(picked);
        for (List<DataFile> cube : cubes.values().stream()
                .sorted(Comparator.comparingLong(DataFile::totalSize))
                .toList()) {
            long size = DataFile.totalSize(cube);
            if (size > Math.max(2 * bytes, goal.target() / 2)
                    || bytes + size > cubeBytes
                    || goal.binCount(bytes + size, cubeBytes) > 1) {
                break;
            }
            picked.addAll(cube);
            bytes += size;
        }
        return goal.bins(picked, cubeBytes);
    }

    @Override
    public List<Bin> replan(List<DataFile> made) {
        return List.of();
    }

    @Override
    public List<DataFile> rewrite(Bin bin, Storage storage, Resources resources) {
        return write(
                new BinReader(bin, spec(), storage, resources),
                columns,
                UUID.randomUUID().toString(),
                storage,
                resources);
    }

    @Override
    public @Nullable DistributedRewrite divide(Bin bin, long rows, int tasks) {
        // Cells come in powers of two, so any other number of tasks needs several each to get equal shares.
        long wanted = Integer.bitCount(tasks) == 1 ? tasks : 8L * Integer.highestOneBit(tasks);
        int cells = (int) Long.highestOneBit(Math.min(wanted, bin.bytes() / goal.target() / FILES_PER_CELL));
        return cells < 2 || rows == 0
                ? null
                : new CubeDivision(
                        this,
                        bin.partitionValues(),
                        cells,
                        rows,
                        bin.bytes(),
                        UUID.randomUUID().toString());
    }

    @Override
    public Map<String, String> parameters() {
        String names = Json.write(columns.stream().map(ColumnPath::toString).toList());
        return marks == CubeTags.ZORDER
                ? Map.of("zOrderBy", names, "auto", "false")
                : Map.of("zOrderBy", "[]", "clusterBy", names, "isFull", String.valueOf(full), "auto", "false");
    }

    WriteSpec spec() {
        return goal.spec().withOrder(List.of()).withStatistics(columns);
    }

    /** Writes files of a cube. {@code turns} has the columns in the order in which the curve takes them. */
    List<DataFile> write(RowSource rows, List<ColumnPath> turns, String cube, Storage storage, Resources resources) {
        String spelled = marks.text(columns);
        List<DataFile> files = new CubeWriter(rows, spec(), turns, storage, resources).write();
        return files.stream().map(file -> marks.mark(file, cube, spelled)).toList();
    }
}
