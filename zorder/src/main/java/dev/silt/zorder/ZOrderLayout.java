package dev.silt.zorder;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.Goal;
import dev.silt.compaction.rewrite.Layout;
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
import java.util.stream.Stream;

/**
 * Picks the files to Z-order. The files that one rewrite makes form a cube, and carry its id and columns as tags.
 *
 * @param columns spelled as in the schema
 */
record ZOrderLayout(Goal goal, List<ColumnPath> columns, boolean full, CubeMarks marks) implements Layout {

    /** Larger cubes prune better, but each is one unit of work and of loss in a race. */
    private static final double CUBE_BYTES = 32.0 * (1 << 30);

    private static final int CUBE_FILES = 2048;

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
        // As in a binary counter, a row's cube at least grows by half each time that the row is rewritten.
        double cubeBytes = Math.min(CUBE_BYTES, (double) CUBE_FILES * goal.target());
        long bytes = Bin.bytes(picked);
        for (List<DataFile> cube : cubes.values().stream()
                .sorted(Comparator.comparingLong(Bin::bytes))
                .toList()) {
            long size = Bin.bytes(cube);
            if (size > Math.max(2 * bytes, goal.target() / 2)
                    || bytes + size > cubeBytes
                    || goal.bins(concat(picked, cube), cubeBytes).size() > 1) {
                break;
            }
            picked.addAll(cube);
            bytes += size;
        }
        return goal.bins(picked, cubeBytes).stream().map(Bin::new).toList();
    }

    @Override
    public List<Bin> replan(List<DataFile> made) {
        return List.of();
    }

    @Override
    public List<DataFile> rewrite(Bin bin, Storage storage, Resources resources) {
        WriteSpec spec = goal.spec().withOrder(List.of()).withStatistics(columns);
        String cube = UUID.randomUUID().toString();
        return new CubeWriter(bin, spec, columns, storage, resources)
                .write().stream()
                        .map(file -> marks.mark(file, cube, marks.text(columns)))
                        .toList();
    }

    @Override
    public Map<String, String> parameters() {
        String names = Json.write(columns.stream().map(ColumnPath::toString).toList());
        return marks == CubeMarks.ZORDER
                ? Map.of("zOrderBy", names, "auto", "false")
                : Map.of("zOrderBy", "[]", "clusterBy", names, "isFull", String.valueOf(full), "auto", "false");
    }

    private static List<DataFile> concat(List<DataFile> first, List<DataFile> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
