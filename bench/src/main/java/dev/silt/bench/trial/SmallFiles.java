package dev.silt.bench.trial;

import dev.silt.bench.shape.Shape;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.RowQueue;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.StructVector;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** A shape's rows as a Delta table of 1,000 files, from which every engine's maintenance starts. */
public final class SmallFiles {
    private static final int FILES = 1000;

    private SmallFiles() {}

    static void write(Shape shape, long rows, Path folder) {
        DeltaTable table = DeltaTable.create(folder.toString(), shape.schema()).run();
        long rowsPerFile = (rows + FILES - 1) / FILES;
        RowQueue queue = new RowQueue();
        try (BatchSource source = shape.stream(rows)) {
            for (long left = rows; left > 0; ) {
                while (queue.rows() < Math.min(left, rowsPerFile)) {
                    queue.add(Slice.of(Objects.requireNonNull(source.next()).asStruct()));
                }
                RowSpan file = queue.take(rowsPerFile, Long.MAX_VALUE);
                table.append(new Batch((StructVector) Concat.of(source.schema(), file.slices()), null));
                left -= file.rows();
            }
        }
        table.checkpoint();
    }

    /** Copies a table, sharing its data files through hard links. */
    public static void copy(Path table, Path target) throws IOException {
        try (Stream<Path> paths = Files.walk(table)) {
            for (Path path : paths.toList()) {
                Path copy = target.resolve(table.relativize(path));
                if (Files.isDirectory(path) || path.endsWith("_last_checkpoint")) {
                    Files.copy(path, copy);
                } else {
                    Files.createLink(copy, path);
                }
            }
        }
    }
}
