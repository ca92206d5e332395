package dev.silt.table.operations;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.rows.MapInput;
import dev.silt.columnar.rows.Names;
import dev.silt.columnar.rows.Once;
import dev.silt.columnar.rows.RecordInput;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.table.schema.GeneratedColumns;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Records, maps or batches as an input. Java cannot overload on the element type, so the first element decides. */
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

    /** Rows with only the columns that they bring, since a merge would overwrite the others with null. */
    public static JavaRows forMerge(Iterable<?> rows) {
        return new JavaRows(rows, true, false);
    }

    @Override
    @SuppressWarnings("unchecked") // The inputs check each element themselves.
    public BatchSource open(@Nullable StructType target, Resources resources) {
        Iterator<?> iterator = rows.iterator();
        if (!iterator.hasNext()) {
            if (target == null) {
                throw new BadInputException(
                        "There are no rows from which to take the table's schema. Give the write a schema.");
            }
            return BatchSource.of(target, List.of());
        }
        Object first = iterator.next();
        Iterable<?> all = rows instanceof Collection<?> ? rows : rejoined(first, iterator);
        if (first instanceof Record record) {
            return RecordInput.of(record.getClass(), (Iterable<Record>) all).open(target, resources);
        }
        if (first instanceof Batch batch) {
            return BatchSource.of(batch.schema(), batches(all.iterator()));
        }
        if (first instanceof Map<?, ?> map) {
            return maps((Iterable<Map<String, ?>>) all, map, target).open(target, resources);
        }
        throw new BadRowException(
                "row 1",
                null,
                (first == null ? "null" : "a " + first.getClass().getName()) + " is not a record, a map or a batch");
    }

    private Input maps(Iterable<Map<String, ?>> maps, Map<?, ?> first, @Nullable StructType target) {
        if (maps instanceof Collection<Map<String, ?>> collection) {
            return MapInput.of(collection);
        }
        // A generated column that is left out is computed, where a null in it would be checked.
        List<StructField> fields = new ArrayList<>(target == null || !absentIsNull ? List.of() : target.fields());
        fields.removeIf(field -> GeneratedColumns.isGenerated(field)
                && first.keySet().stream()
                        .noneMatch(key -> key instanceof String name
                                && Names.find(name, List.of(field.getName())) != Names.NONE));
        return target == null || addsColumns
                ? MapInput.sampling(maps.iterator(), fields)
                : MapInput.of(new StructType(fields), maps.iterator());
    }

    // A null would otherwise pass for the end of the input.
    private static Iterable<Batch> batches(Iterator<?> elements) {
        return new Once<>(new Iterator<>() {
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
        return new Once<>(new Iterator<>() {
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
