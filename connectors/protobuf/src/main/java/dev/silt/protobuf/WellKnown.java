package dev.silt.protobuf;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.MessageOrBuilder;
import com.google.protobuf.Timestamp;
import dev.silt.columnar.rows.BadValueException;
import java.io.IOException;
import java.io.StringWriter;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Protobuf's well-known types, which are stored as one value and not as a struct of their fields. */
enum WellKnown {
    TIMESTAMP("Timestamp"),
    DURATION("Duration"),
    WRAPPER(
            "BoolValue",
            "BytesValue",
            "DoubleValue",
            "FloatValue",
            "Int32Value",
            "Int64Value",
            "StringValue",
            "UInt32Value",
            "UInt64Value"),
    JSON("Struct", "Value", "ListValue"),
    /** Any message without fields. Parquet cannot store an empty struct, so a boolean records that it is present. */
    EMPTY;

    private static final JsonFactory JSON_FACTORY = new JsonFactory();
    private static final Map<String, WellKnown> BY_NAME = new HashMap<>();

    static {
        for (WellKnown kind : values()) {
            kind.names.forEach(name -> BY_NAME.put("google.protobuf." + name, kind));
        }
    }

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> names;

    WellKnown(String... names) {
        this.names = List.of(names);
    }

    /** Returns a message's well-known type, or null if it is stored as a struct. */
    static @Nullable WellKnown of(Descriptor message) {
        return message.getFields().isEmpty() ? EMPTY : BY_NAME.get(message.getFullName());
    }

    /** Throws {@link BadValueException} for a time that is out of range. */
    Object value(MessageOrBuilder message) {
        try {
            return switch (this) {
                case TIMESTAMP -> Instant.ofEpochSecond(seconds(message), nanos(message));
                case DURATION -> Duration.ofSeconds(seconds(message), nanos(message));
                case WRAPPER -> ProtobufValues.field(message, 1);
                case JSON -> json(message);
                case EMPTY -> true;
            };
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadValueException(0, seconds(message) + " seconds are out of range");
        }
    }

    /** The seconds of a timestamp or duration. */
    static long seconds(MessageOrBuilder message) {
        return message instanceof Timestamp time ? time.getSeconds() : (Long) ProtobufValues.field(message, 1);
    }

    /** The nanoseconds of a timestamp or duration. */
    @SuppressWarnings("ProtoTimestampGetSecondsGetNano")
    static int nanos(MessageOrBuilder message) {
        return message instanceof Timestamp time ? time.getNanos() : (Integer) ProtobufValues.field(message, 2);
    }

    private static String json(MessageOrBuilder message) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON_FACTORY.createGenerator(text)) {
            write(message, out);
        } catch (IOException e) {
            throw new BadValueException(0, "it cannot be written as JSON: " + e.getMessage());
        }
        return text.toString();
    }

    private static void write(Object value, JsonGenerator out) throws IOException {
        if (value instanceof MessageOrBuilder message) {
            writeMessage(message, out);
        } else if (value instanceof Double number && number == number.intValue()) {
            out.writeNumber(number.intValue());
        } else {
            out.writeObject(value instanceof EnumValueDescriptor ? null : value);
        }
    }

    private static void writeMessage(MessageOrBuilder message, JsonGenerator out) throws IOException {
        FieldDescriptor first = message.getDescriptorForType().findFieldByNumber(1);
        if (first.isMapField()) {
            out.writeStartObject();
            for (Map.Entry<Object, Object> entry :
                    ProtobufValues.map((List<?>) message.getField(first)).entrySet()) {
                out.writeFieldName((String) entry.getKey());
                write(entry.getValue(), out);
            }
            out.writeEndObject();
        } else if (first.isRepeated()) {
            out.writeStartArray();
            for (Object element : (List<?>) message.getField(first)) {
                write(element, out);
            }
            out.writeEndArray();
        } else {
            write(message.getAllFields().values().stream().findFirst().orElse(message.getField(first)), out);
        }
    }
}
