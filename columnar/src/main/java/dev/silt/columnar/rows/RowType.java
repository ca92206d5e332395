package dev.silt.columnar.rows;

import dev.silt.columnar.InvalidCallException;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fields of the rows that share a class or a schema, such as a record class or an Avro schema. */
public abstract class RowType {
    final List<String> names;
    final List<RowField> fields;

    /** The fields whose values have no fixed size. */
    private final RowField[] unbounded;

    private final long leastBytes;
    private volatile @Nullable Match lastMatch;

    /** Caches the schema for the last target, since a service that appends small batches asks for it each time. */
    private record Match(@Nullable StructType target, StructType schema) {}

    protected RowType(List<? extends RowField> fields) {
        this.fields = List.copyOf(fields);
        List<String> allNames = new ArrayList<>();
        List<RowField> sized = new ArrayList<>();
        long bytes = 0;
        for (RowField field : fields) {
            allNames.add(field.name);
            if (field.fixedBytes == RowField.UNBOUNDED) {
                sized.add(field);
            }
            bytes += Math.max(Long.BYTES, field.fixedBytes);
        }
        names = List.copyOf(allNames);
        unbounded = sized.toArray(new RowField[0]);
        leastBytes = bytes;
    }

    /**
     * Whether this type's fields can read the object. It is called for each row, so it may return false where an exact
     * check would be slow.
     */
    protected abstract boolean describes(Object row);

    /**
     * A column for each field, with the type that it gets in a new table.
     *
     * @throws InvalidCallException if no schema can describe such rows
     */
    protected abstract StructType columns();

    /** Whether a row can be refilled with other values. */
    protected abstract boolean isMutable(Object row);

    /** The columns, with the name and type of {@code target}'s column wherever one matches. */
    public final StructType schema(@Nullable StructType target) {
        Match last = lastMatch;
        if (last == null || !Objects.equals(last.target(), target)) {
            last = new Match(target, target == null ? columns() : InputSchemas.align(columns(), target));
            lastMatch = last;
        }
        return last.schema();
    }

    final long weigh(Object row, int depth) {
        long bytes = leastBytes;
        for (RowField field : unbounded) {
            bytes += field.weigh(row, depth + 1);
        }
        return bytes;
    }
}
