package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Internal;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Input;
import dev.silt.columnar.vector.SparseOrigin;
import dev.silt.columnar.vector.StructVector;
import io.delta.kernel.types.StructType;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Parses a list of messages, each one JSON object in UTF-8, into a single batch. */
@Internal
public final class JsonMessages {
    private static final String NAME = "message";

    private JsonMessages() {}

    /**
     * An input with one row for each message, and the columns that the messages name. If any message is bad, opening it
     * throws a {@link BadRowException} that does not say which: parse fewer at a time to find out.
     *
     * @param takes given the dotted name of a field that the table lacks, whether to infer its type or leave it out
     */
    public static Input of(List<byte[]> messages, Predicate<String> takes) {
        return (table, context) -> {
            Batch rows = parse(messages, table, takes);
            return BatchSource.of(rows.schema(), List.of(rows));
        };
    }

    static Batch parse(List<byte[]> messages, @Nullable StructType table, Predicate<String> takes) {
        Chunk chunk = new Chunk();
        int[] ends = new int[messages.size()];
        chunk.start(NAME, new MessageSyntax(ends), 1);
        chunk.reserve(Math.toIntExact(
                messages.stream().mapToLong(message -> message.length).sum() + 1));
        for (int i = 0; i < ends.length; i++) {
            byte[] message = messages.get(i);
            if (!Utf8.isValid(message, 0, message.length)) {
                throw new BadRowException(NAME, null, "the text is not valid UTF-8");
            }
            chunk.append(message, 0, message.length);
            ends[i] = chunk.used;
        }
        chunk.endAt(chunk.used);
        Cells rows = new Cells(chunk, table);
        InferredColumn shape = new InferredColumn("");
        StructVector values;
        // A new column that turns out to be text needs a second pass to keep its objects and arrays as JSON.
        do {
            rows.parse();
            survey(rows, shape, takes);
            values = (StructVector) Conversion.to(rows, shape.schema(table));
        } while (rows.needsReparse);
        Map<ColumnPath, BitSet> missingKeys = new HashMap<>();
        rows.findMissingKeys((StructType) values.type(), ColumnPath.of(), missingKeys);
        return new Batch(values, new SparseOrigin(row -> NAME, missingKeys));
    }

    /**
     * Merges the fields that were found into {@code shape}, and infers types for the new ones that {@code takes}
     * accepts.
     */
    private static void survey(Cells cells, InferredColumn shape, Predicate<String> takes) {
        for (Cells field : cells.fields()) {
            if (field.declared != null) {
                survey(field, shape.field(field.name), takes);
            } else if (takes.test(Objects.requireNonNull(field.path()))) {
                Inference.survey(field);
                shape.field(field.name).mergeWith(field);
            }
        }
        if (cells.hasElements()) {
            survey(cells.elements(), shape.elements(), takes);
        }
    }
}
