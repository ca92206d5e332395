package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Internal;
import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Reads one Parquet file as batches, in order. It decodes a batch's columns in parallel, and does not read ahead. */
@Internal
public final class ParquetReader implements BatchSource {
    private final ParquetFile file;
    private final StructType schema;
    private final Deque<RowGroupReader> rowGroups;

    private ParquetReader(ParquetFile file, ReadRequest request, Resources resources) {
        this.file = file;
        this.schema = request.schema();
        this.rowGroups = new ArrayDeque<>(rowGroups(file, request, resources));
    }

    /** Reads all of the file's own columns. Closing the reader closes {@code input}. */
    public static ParquetReader open(InputFile input, Resources resources) {
        return open(input, file -> ReadRequest.of(file.schema()), resources);
    }

    /** Reads these columns, as {@link ReadRequest} matches them. Closing the reader closes {@code input}. */
    public static ParquetReader open(InputFile input, StructType schema, Resources resources) {
        return open(input, file -> ReadRequest.of(schema), resources);
    }

    /** Reads the request that the function builds from the file's footer. Closing the reader closes {@code input}. */
    public static ParquetReader open(InputFile input, Function<ParquetFile, ReadRequest> request, Resources resources) {
        ParquetFile file = ParquetFile.open(input);
        try {
            return new ParquetReader(file, request.apply(file), resources);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** A reader for each row group. They are independent, and so may run on different threads. */
    public static List<RowGroupReader> rowGroups(ParquetFile file, ReadRequest request, Resources resources) {
        Projection projection = new Projection(file, request);
        List<RowGroupReader> readers = new ArrayList<>();
        long position = 0;
        for (RowGroup group : file.footer().getRow_groups()) {
            readers.add(new RowGroupReader(file, readers.size(), group, position, projection, resources));
            position += group.getNum_rows();
        }
        return readers;
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        for (; !rowGroups.isEmpty(); rowGroups.remove()) {
            RowGroupReader.Rows rows = rowGroups.element().next();
            if (rows != null) {
                return rows.batch();
            }
        }
        return null;
    }

    @Override
    public void close() {
        rowGroups.clear();
        file.close();
    }
}
