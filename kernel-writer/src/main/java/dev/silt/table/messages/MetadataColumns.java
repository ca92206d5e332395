package dev.silt.table.messages;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.compute.Utf8;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.ingest.MetadataColumn;
import dev.silt.table.model.Json;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns for a message's key, headers, topic, partition, offset and timestamp. */
final class MetadataColumns {
    private static final DataType HEADERS =
            new ArrayType(new StructType().add("key", StringType.STRING).add("value", BinaryType.BINARY), true);

    private final Map<MetadataColumn, String> names = new EnumMap<>(MetadataColumn.class);

    MetadataColumns(Map<MetadataColumn, String> names) {
        this.names.putAll(names);
    }

    boolean isEmpty() {
        return names.isEmpty();
    }

    /** The columns, as a table with this schema is to have them. */
    StructType schema(@Nullable StructType table) {
        List<StructField> fields = new ArrayList<>();
        names.forEach((part, name) -> {
            boolean isText = part == MetadataColumn.KEY && typeIn(table, name) instanceof StringType;
            fields.add(new StructField(name, isText ? StringType.STRING : type(part), true));
        });
        return new StructType(fields);
    }

    /** Refuses a table that has one of the columns with another type, since every message would then be bad. */
    void requireTypes(StructType table) {
        for (StructField field : schema(table).fields()) {
            DataType actual = typeIn(table, field.getName());
            if (actual != null && !TypeNames.sql(actual).equalsIgnoreCase(TypeNames.sql(field.getDataType()))) {
                throw new InvalidCallException("The metadata column \"" + field.getName() + "\" must be "
                        + TypeNames.withArticle(field.getDataType()) + ", but the table has it as "
                        + TypeNames.withArticle(actual) + ". Give the metadata column another name.");
            }
        }
    }

    /** The values for a {@link #schema}, given the message of each row. */
    List<Vector> values(StructType schema, Feed feed, List<Message> messages) {
        List<Vector> columns = new ArrayList<>();
        for (MetadataColumn part : names.keySet()) {
            StructField field = schema.at(columns.size());
            DataType type = field.getDataType();
            columns.add(
                    switch (part) {
                        case TOPIC -> Vector.repeat(type, feed.topic(), messages.size());
                        case PARTITION -> Vector.repeat(type, feed.partition(), messages.size());
                        case OFFSET ->
                            LongVector.of(
                                    type,
                                    messages.stream().mapToLong(Message::offset).toArray());
                        case TIMESTAMP ->
                            Vector.of(type, messages.stream().map(Message::time).toList());
                        case KEY ->
                            Vector.of(
                                    type,
                                    messages.stream()
                                            .map(message -> key(message, field))
                                            .toList());
                        case HEADERS ->
                            Vector.of(
                                    type,
                                    messages.stream()
                                            .map(MetadataColumns::headers)
                                            .toList());
                    });
        }
        return columns;
    }

    private static DataType type(MetadataColumn part) {
        return switch (part) {
            case KEY -> BinaryType.BINARY;
            case HEADERS -> HEADERS;
            case TOPIC -> StringType.STRING;
            case PARTITION -> IntegerType.INTEGER;
            case OFFSET -> LongType.LONG;
            case TIMESTAMP -> TimestampType.TIMESTAMP;
        };
    }

    private static @Nullable DataType typeIn(@Nullable StructType table, String name) {
        int index = table == null ? -1 : SchemaRules.indexOf(table, name);
        return table == null || index < 0 ? null : table.at(index).getDataType();
    }

    private static @Nullable Object key(Message message, StructField field) {
        byte[] key = message.key();
        if (key == null || field.getDataType() instanceof BinaryType) {
            return key;
        }
        if (!Utf8.isValid(key, 0, key.length)) {
            throw new BadRowException("message", field.getName(), "the key is not valid UTF-8");
        }
        return new String(key, StandardCharsets.UTF_8);
    }

    private static List<?> headers(Message message) {
        return message.headers().stream()
                .map(header -> Json.object("key", header.key(), "value", header.value()))
                .toList();
    }
}
