package dev.silt.columnar.rows;

import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.Batch;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns batches into records or beans. Extra columns are ignored. A nullable property without a column is null, so that
 * a newer class can read an older table.
 */
public final class RecordReader<T> {
    private final Class<T> type;
    private final RecordDecoder decoder;

    private RecordReader(Class<T> type, StructType schema) {
        this.type = type;
        decoder = new RecordDecoder(type, schema);
    }

    /** A reader for batches that hold at least {@link #columns} of {@code schema}, in any order. */
    public static <T> RecordReader<T> of(Class<T> type, StructType schema) {
        return new RecordReader<>(type, schema);
    }

    /** The top-level columns that the record needs, spelled as in the schema. */
    public List<String> columns() {
        return decoder.columns();
    }

    /**
     * Throws if a property would be read as null only because its column, which {@code table} has, was not selected.
     */
    public RecordReader<T> requireSelected(StructType table) {
        for (String name : decoder.absent()) {
            if (Names.resemblesAny(name, table.fieldNames())) {
                throw new InvalidCallException(type.getSimpleName() + " needs the column \"" + name
                        + "\", which select() leaves out. Select it too, or leave the choice to the class.");
            }
        }
        return this;
    }

    public List<T> read(Batch batch) {
        IntFunction<@Nullable Object> values = decoder.over(batch.asStruct());
        List<T> records = new ArrayList<>(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            try {
                records.add(type.cast(values.apply(row)));
            } catch (BadValueException e) {
                String place = batch.describe(row);
                throw e.at(index -> place);
            }
        }
        return records;
    }
}
