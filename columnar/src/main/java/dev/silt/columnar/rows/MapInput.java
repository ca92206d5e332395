package dev.silt.columnar.rows;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Input;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * An input of rows that each name their own columns: maps from column name to value, JSON trees, Avro records and
 * Protobuf messages, in any mix. A missing key is null.
 */
public final class MapInput {
    /** Roughly how many times more heap a row takes as Java objects than in a batch. */
    private static final int HEAP_PER_WEIGHT = 8;

    private MapInput() {}

    /** Reads the maps twice: first to infer a schema that fits every row, and then to write them. */
    public static Input of(Collection<?> maps) {
        return (target, context) ->
                new ObjectSource(InferredType.ofRows(maps, target), maps.iterator(), maps.size(), "", context);
    }

    /**
     * Reads the maps lazily, with a given schema. A key that {@code schema} lacks is an error. It can be written once.
     */
    public static Input of(StructType schema, Iterator<?> maps) {
        Iterable<?> once = new SingleUseIterable<>(new ReusedRowGuard(maps));
        return (target, context) -> new ObjectSource(schema, once.iterator(), -1, "", context);
    }

    /**
     * Infers the schema from as many of the first maps as fit in half of the free memory budget. Later maps may have
     * only those columns and the {@code known} ones. It can be written once.
     */
    public static Input sampling(Iterator<?> maps, List<StructField> known) {
        Iterable<?> once = new SingleUseIterable<>(new ReusedRowGuard(maps));
        return (target, context) -> {
            Iterator<?> rest = once.iterator();
            Deque<Object> sample = sample(rest, Resources.of(context).budget().available() / 2 / HEAP_PER_WEIGHT);
            StructType schema = InferredType.ofRows(sample, target);
            if (!rest.hasNext()) {
                return new ObjectSource(schema, joined(sample, rest), sample.size(), "", context);
            }
            List<StructField> fields = new ArrayList<>(schema.fields());
            known.stream().filter(field -> schema.indexOf(field.getName()) < 0).forEach(fields::add);
            String advice = "The first " + sample.size() + " rows of the stream set its columns and their types."
                    + " Give the write a schema, or pass a collection.";
            return new ObjectSource(new StructType(fields), joined(sample, rest), -1, advice, context);
        };
    }

    private static Deque<Object> sample(Iterator<?> maps, long mostBytes) {
        Deque<Object> sample = new ArrayDeque<>();
        for (long bytes = 0; bytes <= mostBytes && maps.hasNext(); ) {
            try {
                Object row = ObjectSource.row(maps.next());
                bytes += SizeEstimate.of(row, 0);
                sample.add(row);
            } catch (BadValueException e) {
                throw e.at(index -> "row " + (sample.size() + 1));
            }
        }
        return sample;
    }

    /** Returns the sample followed by the rest, and releases each sampled row as it is returned. */
    private static Iterator<Object> joined(Deque<Object> sample, Iterator<?> rest) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !sample.isEmpty() || rest.hasNext();
            }

            @Override
            public Object next() {
                return sample.isEmpty() ? rest.next() : sample.remove();
            }
        };
    }
}
