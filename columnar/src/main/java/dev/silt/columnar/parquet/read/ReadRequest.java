package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Internal;
import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.vector.ColumnPath;
import io.delta.kernel.types.StructType;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What to read from a file.
 *
 * @param schema the columns to return. One that the file lacks is null, and one of a narrower type is widened.
 * @param stored the same columns under the names that they have in the file, matched exactly or else ignoring case.
 *     A field with {@link WriteSchema#FIELD_ID} in its metadata is matched by that id, if the file has ids.
 * @param filter prunes row groups and pages; the rows of those that remain are not filtered
 * @param otherColumns gives the bounds of the filter's columns that are not in {@code schema}
 * @param kept whether the caller keeps all batches in memory. Batches are then as large as row groups, since the
 *     garbage collector copies small arrays but not large ones.
 */
@Internal
public record ReadRequest(
        StructType schema,
        StructType stored,
        @Nullable ReadFilter filter,
        Function<ColumnPath, Bounds> otherColumns,
        boolean kept) {

    public static ReadRequest of(StructType schema) {
        return new ReadRequest(schema, schema, null, path -> Bounds.UNKNOWN, false);
    }
}
