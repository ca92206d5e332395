package dev.silt.columnar.parquet.read;

import io.delta.kernel.types.StructType;

/**
 * What to read from a file.
 *
 * @param schema the columns to return. One that the file lacks is null, and one of a narrower type is widened.
 * @param stored the same columns under the names that they have in the file, matched exactly or else ignoring case. A
 *     field with {@link #FIELD_ID} in its metadata is matched by that, where the file has ids.
 */
public record ReadRequest(StructType schema, StructType stored) {
    /** The metadata key of a field's id, a long. */
    public static final String FIELD_ID = "parquet.field.id";

    public static ReadRequest of(StructType schema) {
        return new ReadRequest(schema, schema);
    }
}
