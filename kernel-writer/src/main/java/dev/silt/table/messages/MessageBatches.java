package dev.silt.table.messages;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InputContext;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns messages into batches: the format's rows, less the fields that are not wanted, with the metadata columns. */
record MessageBatches(MessageFormat format, MetadataColumns metadata, UnknownFields unknown, Destination to) {
    /**
     * The rows of some messages of one feed.
     *
     * @param table the table's columns, or null if it is missing
     * @param target the same with the new columns that already have a type
     */
    List<Batch> read(
            Feed feed,
            List<Message> messages,
            @Nullable StructType table,
            @Nullable StructType target,
            InputContext context) {
        MessageRows rows = format.decode(feed, messages, to);
        boolean hasTombstones = messages.stream().anyMatch(message -> message.value() == null);
        List<Batch> batches = new ArrayList<>();
        try (BatchSource source = rows.rows().open(target, context)) {
            int first = 0;
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                StructVector kept = table == null ? batch.asStruct() : unknown.apply(batch.asStruct(), table);
                if (hasTombstones || !metadata.isEmpty()) {
                    kept = extend(kept, table, feed, ofRows(messages, rows, first, batch.size()), hasTombstones);
                }
                batches.add(new Batch(kept, batch.origin()));
                first += batch.size();
            }
        }
        return batches;
    }

    private static List<Message> ofRows(List<Message> messages, MessageRows rows, int first, int count) {
        int[] indexes = rows.messageOfRow();
        return indexes == null
                ? messages.subList(first, first + count)
                : Arrays.stream(indexes, first, first + count)
                        .mapToObj(messages::get)
                        .toList();
    }

    private StructVector extend(
            StructVector rows, @Nullable StructType table, Feed feed, List<Message> messages, boolean hasTombstones) {
        StructType added = metadata.schema(table);
        List<Vector> columns = new ArrayList<>(rows.fields());
        columns.addAll(metadata.values(added, feed, messages));
        if (hasTombstones) {
            added = added.add(MessageFormat.DELETED, BooleanType.BOOLEAN);
            columns.add(LongVector.of(
                    BooleanType.BOOLEAN,
                    messages.stream()
                            .mapToLong(message -> message.value() == null ? 1 : 0)
                            .toArray()));
        }
        List<StructField> fields = new ArrayList<>(rows.structType().fields());
        for (StructField field : added.fields()) {
            if (SchemaRules.indexOf(rows.structType(), field.getName()) >= 0) {
                throw new BadRowException(
                        "message", field.getName(), "the message has a field with the name of this metadata column");
            }
            fields.add(field);
        }
        return new StructVector(new StructType(fields), rows.size(), columns, null);
    }
}
