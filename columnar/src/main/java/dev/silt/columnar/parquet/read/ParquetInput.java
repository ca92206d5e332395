package dev.silt.columnar.parquet.read;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.io.LocalInputFile;
import dev.silt.columnar.parquet.schema.Widening;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Local Parquet files as rows to be written. Their columns are joined by name, and take the widest of their types. */
public final class ParquetInput implements Input {
    private final List<Path> paths;

    private ParquetInput(List<Path> paths) {
        this.paths = List.copyOf(paths);
    }

    public static ParquetInput of(List<Path> paths) {
        return new ParquetInput(paths);
    }

    @Override
    public BatchSource open(@Nullable StructType target, Resources resources) {
        StructType schema = new StructType();
        long rows = 0;
        for (Path path : paths) {
            try (ParquetFile file = openFile(path)) {
                schema = join(schema, file.schema(), path, "");
                rows += file.rowCount();
            }
        }
        return new Source(schema, rows, resources);
    }

    private static ParquetFile openFile(Path path) {
        try {
            return ParquetFile.open(new LocalInputFile(path));
        } catch (IOException e) {
            throw SiltException.io("read " + path, e);
        }
    }

    private static StructType join(StructType earlier, StructType later, Path path, String prefix) {
        Map<String, StructField> fields = new LinkedHashMap<>();
        earlier.fields().forEach(field -> fields.put(field.getName().toLowerCase(Locale.ROOT), field));
        Set<String> seen = new HashSet<>();
        for (StructField field : later.fields()) {
            String key = field.getName().toLowerCase(Locale.ROOT);
            String column = prefix + field.getName();
            if (!seen.add(key)) {
                throw new SiltException(
                        path + " has two columns named \"" + column + "\". Delta ignores case in column names.");
            }
            StructField known = fields.get(key);
            DataType type = join(known == null ? null : known.getDataType(), field.getDataType(), path, column);
            fields.put(key, new StructField((known == null ? field : known).getName(), type, true));
        }
        return new StructType(List.copyOf(fields.values()));
    }

    private static DataType join(@Nullable DataType earlier, DataType later, Path path, String column) {
        if (later instanceof StructType struct && (earlier == null || earlier instanceof StructType)) {
            return join(earlier == null ? new StructType() : (StructType) earlier, struct, path, column + ".");
        }
        if (earlier == null) {
            return later;
        }
        if (earlier instanceof ArrayType one && later instanceof ArrayType other) {
            return new ArrayType(join(one.getElementType(), other.getElementType(), path, column), true);
        }
        if (earlier instanceof MapType one && later instanceof MapType other) {
            return new MapType(
                    join(one.getKeyType(), other.getKeyType(), path, column),
                    join(one.getValueType(), other.getValueType(), path, column),
                    true);
        }
        boolean widens = Widening.allows(earlier, later);
        boolean narrows = Widening.allows(later, earlier);
        // Types that can each be read as the other, such as text and bytes, differ in meaning.
        if (widens == narrows && !earlier.equivalent(later)) {
            throw new SiltException(path + ", column \"" + column + "\": its type is " + TypeNames.sql(later)
                    + ", but in an earlier file it is " + TypeNames.sql(earlier) + ".");
        }
        return narrows ? earlier : later;
    }

    private final class Source implements BatchSource {
        private final StructType schema;
        private final long rows;
        private final ReadAhead<Batch> batches;
        private long rowsRead;

        Source(StructType schema, long rows, Resources resources) {
            this.schema = schema;
            this.rows = rows;
            List<Supplier<ReadAhead.Source<Batch>>> files = new ArrayList<>();
            for (Path path : paths) {
                files.add(() ->
                        new ReadAhead.Source<>(openFile(path), ReadRequest.of(schema), RowGroupReader.Rows::batch));
            }
            batches = new ReadAhead<>(files.iterator(), Batch::bytes, 1, resources);
        }

        @Override
        public StructType schema() {
            return schema;
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = batches.next();
            rowsRead += batch == null ? 0 : batch.size();
            return batch;
        }

        @Override
        public double progress() {
            return rows == 0 ? 1 : (double) rowsRead / rows;
        }

        @Override
        public void close() {
            batches.close();
        }
    }
}
