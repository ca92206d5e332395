package dev.silt.compaction.rewrite;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.sort.Sorter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.StructBuilder;
import dev.silt.table.log.FileList;
import dev.silt.table.log.LongHashTable;
import dev.silt.table.model.DataFile;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Groups a list of files by partition, keeping their order within each. It spills if the list exceeds the memory
 * budget.
 */
final class PartitionSort {
    private static final int FILES_AT_ONCE = 1 << 10;
    private static final StructType SCHEMA = new StructType()
            .add("partition", LongType.LONG)
            .add("position", LongType.LONG)
            .add("files", BinaryType.BINARY);

    /** Descending, since a {@link FileList} is filled from its end. */
    private static final List<SortKey> ORDER = List.of(
            new SortKey(ColumnPath.of("partition"), true, false), new SortKey(ColumnPath.of("position"), true, false));

    private PartitionSort() {}

    /** Fills an empty list and returns it, or closes it on failure. */
    static FileList sorted(FileList files, FileList into, Resources resources) {
        try (Sorter sorter = new Sorter(SCHEMA, ORDER, resources.budget().total() / 2, resources)) {
            for (int from = 0; from < files.size(); from += FILES_AT_ONCE) {
                resources.workers().checkCancelled();
                sorter.add(rows(files.subList(from, Math.min(files.size(), from + FILES_AT_ONCE)), from));
            }
            Deque<DataFile> waiting = new ArrayDeque<>();
            sorter.drain(rows -> {
                BytesVector encoded = (BytesVector) rows.field(2).vector();
                for (int row = rows.from(); row < rows.to(); row++) {
                    List<DataFile> some =
                            FileList.decode(Arrays.copyOfRange(encoded.data(), encoded.start(row), encoded.end(row)));
                    for (int i = some.size() - 1; i >= 0; i--) {
                        waiting.addFirst(some.get(i));
                    }
                    if (waiting.size() >= FILES_AT_ONCE) {
                        into.prepend(List.copyOf(waiting));
                        waiting.clear();
                    }
                }
            });
            into.prepend(List.copyOf(waiting));
            return into;
        } catch (RuntimeException | Error e) {
            into.close();
            throw e;
        }
    }

    /** One row for the files of each partition. */
    private static Slice rows(List<DataFile> files, long position) {
        StructBuilder rows = new StructBuilder(SCHEMA, 16);
        for (List<DataFile> partition : Plan.byPartition(files)) {
            rows.field(0).appendObject(LongHashTable.hash(partition.get(0).partitionValues()));
            rows.field(1).appendObject(position);
            rows.field(2).appendObject(FileList.encode(partition));
            rows.endStruct();
        }
        return Slice.of(rows.build());
    }
}
