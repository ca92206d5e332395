package dev.silt.table.operations;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InputContext;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.Entries;
import dev.silt.columnar.rows.MapInput;
import dev.silt.columnar.rows.RecordInput;
import dev.silt.columnar.rows.RowFormats;
import dev.silt.columnar.rows.SingleUseIterable;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.table.schema.GeneratedColumns;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adapts an {@code Iterable} of records, beans, maps, other libraries' rows or batches to an {@link Input}. Java cannot
 * overload on the element type, so the first element decides how they are read.
 */
public final class JavaRows implements Input {
    private final Iterable<?> rows;
    private final boolean addsColumns;
    private final boolean absentIsNull;

    public JavaRows(Iterable<?> rows, boolean addsColumns) {
        this(rows, addsColumns, true);
    }

    private JavaRows(Iterable<?> rows, boolean addsColumns, boolean absentIsNull) {
        this.rows = rows;
        this.addsColumns = addsColumns;
        this.absentIsNull = absentIsNull;
    }

    /** An input with only the columns that the rows have, since a merge would overwrite any others with null. */
    public static JavaRows forMerge(Iterable<?> rows) {
        return new JavaRows(rows, true, false);
    }

    @Override
    public BatchSource open(@Nullable StructType target, InputContext context) {
        Iterable<?> given = elements();
        Iterator<?> iterator = given.iterator();
        if (!iterator.hasNext()) {
            if (target == null) {
                throw new BadInputException(
                        "There are no rows from which to take the table's schema. Give the write a schema.");
            }
            return BatchSource.of(target, List.of());
        }
        Object first = iterator.next();
        Iterable<?> all = given instanceof Collection<?> ? given : rejoined(first, iterator);
        if (first instanceof Batch batch) {
            return BatchSource.of(batch.schema(), batches(all.iterator()));
        }
        if (first != null && RecordInput.takes(first)) {
            return RecordInput.<Object>of(first.getClass(), all).open(target, context);
        }
        return selfDescribing(all, entries(first), target).open(target, context);
    }

    /** A JSON object iterates over its values, but it is one row. */
    private Iterable<?> elements() {
        Object plain = RowFormats.plain(rows, null);
        return plain instanceof Iterable<?> elements ? elements : Collections.singletonList(plain);
    }

    private static Entries entries(@Nullable Object first) {
        try {
            Entries entries = Entries.of(first);
            if (entries != null) {
                return entries;
            }
        } catch (BadValueException e) {
            throw e.at(row -> "row 1");
        }
        throw new BadRowException(
                "row 1",
                null,
                (first == null ? "null" : "a " + first.getClass().getName())
                        + " is not a row, such as a record, a bean or a map, nor a batch");
    }

    private Input selfDescribing(Iterable<?> all, Entries first, @Nullable StructType target) {
        if (all instanceof Collection<?> collection) {
            return MapInput.of(collection);
        }
        // Leave out a generated column that the rows omit, so that it is computed. A null would be checked against its
        // formula.
        List<StructField> fields = new ArrayList<>(target == null || !absentIsNull ? List.of() : target.fields());
        fields.removeIf(field -> GeneratedColumns.isGenerated(field) && !first.has(field.getName()));
        return target == null || addsColumns
                ? MapInput.sampling(all.iterator(), fields)
                : MapInput.of(new StructType(fields), all.iterator());
    }

    // Checks each element, because a null batch would otherwise look like the end of the input.
    private static Iterable<Batch> batches(Iterator<?> elements) {
        return new SingleUseIterable<>(new Iterator<>() {
            @Override
            public boolean hasNext() {
                return elements.hasNext();
            }

            @Override
            public Batch next() {
                if (elements.next() instanceof Batch batch) {
                    return batch;
                }
                throw new BadInputException(
                        "The input starts with a batch, but later has a null or another kind of value.");
            }
        });
    }

    private static Iterable<Object> rejoined(Object first, Iterator<?> rest) {
        return new SingleUseIterable<>(new Iterator<>() {
            private boolean started;

            @Override
            public boolean hasNext() {
                return !started || rest.hasNext();
            }

            @Override
            public Object next() {
                Object next = started ? rest.next() : first;
                started = true;
                return next;
            }
        });
    }
}
