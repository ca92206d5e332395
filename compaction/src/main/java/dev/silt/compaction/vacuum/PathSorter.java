package dev.silt.compaction.vacuum;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructBuilder;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.StructType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiConsumer;

/** Sorts any number of paths, each with a few bytes of details. What exceeds a third of the memory budget spills. */
final class PathSorter implements AutoCloseable {
    private static final int BATCH_ROWS = 1 << 12;
    private static final StructType SCHEMA =
            new StructType().add("path", BinaryType.BINARY).add("details", BinaryType.BINARY);

    private final Workers workers;
    private final Sorter sorter;
    private StructBuilder batch = new StructBuilder(SCHEMA, 16);
    private long size;

    PathSorter(Resources resources) {
        workers = resources.workers();
        sorter = new Sorter(
                SCHEMA,
                List.of(SortKey.ascending(ColumnPath.of("path"))),
                resources.budget().total() / 3,
                resources);
    }

    /** The order of {@link #drain}, which is that of code points. */
    static int compare(String left, String right) {
        int length = Math.min(left.length(), right.length());
        for (int i = 0; i < length; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    void add(String path, byte[] details) {
        batch.field(0).appendObject(path.getBytes(StandardCharsets.UTF_8));
        batch.field(1).appendObject(details);
        batch.endStruct();
        if (++size % BATCH_ROWS == 0) {
            flush();
        }
    }

    long size() {
        return size;
    }

    /** Passes on all paths in order. It can be called once. */
    void drain(BiConsumer<String, ByteBuffer> out) {
        flush();
        sorter.drain(rows -> {
            workers.checkCancelled();
            BytesVector paths = (BytesVector) rows.field(0).vector();
            BytesVector details = (BytesVector) rows.field(1).vector();
            for (int row = rows.from(); row < rows.to(); row++) {
                out.accept(
                        paths.getString(row),
                        ByteBuffer.wrap(details.data(), details.start(row), details.end(row) - details.start(row)));
            }
        });
    }

    @Override
    public void close() {
        sorter.close();
    }

    private void flush() {
        workers.checkCancelled();
        sorter.add(Slice.of(batch.build()));
        batch = new StructBuilder(SCHEMA, 16);
    }
}
