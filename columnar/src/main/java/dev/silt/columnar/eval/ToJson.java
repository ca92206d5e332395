package dev.silt.columnar.eval;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.Cast;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spark's {@code to_json}: writes the Java values of one type as JSON. */
final class ToJson {
    private static final JsonFactory FACTORY = new JsonFactory();
    private static final Map<Kind, String> PATTERNS = Map.of(
            Kind.DATE, "yyyy-MM-dd",
            Kind.TIMESTAMP, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
            Kind.TIMESTAMP_NTZ, "yyyy-MM-dd'T'HH:mm:ss.SSS");

    private final DataType rootType;
    private final Map<Kind, DateTimeFormatter> formatters;
    private final boolean keepsNullFields;

    ToJson(DataType type, JsonOptions options) {
        requirePlainKeys(type);
        rootType = type;
        formatters = options.formatters(PATTERNS, false);
        keepsNullFields = options.isChanged("ignoreNullFields", "true", "false");
    }

    /**
     * Refuses map keys other than strings, booleans and numbers. Spark writes those in its internal representation,
     * such as a date as a number of days.
     */
    private static void requirePlainKeys(DataType type) {
        if (type instanceof StructType struct) {
            struct.fields().forEach(field -> requirePlainKeys(field.getDataType()));
        } else if (type instanceof ArrayType array) {
            requirePlainKeys(array.getElementType());
        } else if (type instanceof MapType map) {
            Kind key = Kind.of(map.getKeyType());
            if (key != Kind.STRING && key != Kind.BOOLEAN && !Cast.isNumeric(key)) {
                throw new UnsupportedFeatureException("Silt does not run to_json of a map whose keys are "
                        + TypeNames.sql(map.getKeyType()) + ". Cast the keys to STRING.");
            }
            requirePlainKeys(map.getValueType());
        }
    }

    String write(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            write(rootType, value, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void write(DataType type, @Nullable Object value, JsonGenerator json) throws IOException {
        if (value == null) {
            json.writeNull();
            return;
        }
        Kind kind = Kind.of(type);
        switch (kind) {
            case STRUCT -> writeStruct((StructType) type, (Map<?, ?>) value, json);
            case MAP -> {
                json.writeStartObject();
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    json.writeFieldName(String.valueOf(entry.getKey()));
                    write(((MapType) type).getValueType(), entry.getValue(), json);
                }
                json.writeEndObject();
            }
            case ARRAY -> {
                json.writeStartArray();
                for (Object element : (List<?>) value) {
                    write(((ArrayType) type).getElementType(), element, json);
                }
                json.writeEndArray();
            }
            case VARIANT -> json.writeRawValue(value.toString());
            case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
                json.writeString(Objects.requireNonNull(formatters.get(kind)).format(inUtc(value)));
            default -> json.writeObject(value);
        }
    }

    private void writeStruct(StructType type, Map<?, ?> fields, JsonGenerator json) throws IOException {
        json.writeStartObject();
        for (StructField field : type.fields()) {
            Object value = fields.get(field.getName());
            if (value != null || keepsNullFields) {
                json.writeFieldName(field.getName());
                write(field.getDataType(), value, json);
            }
        }
        json.writeEndObject();
    }

    private static ZonedDateTime inUtc(Object time) {
        if (time instanceof Instant instant) {
            return instant.atZone(DatePatterns.UTC);
        }
        return (time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time).atZone(DatePatterns.UTC);
    }
}
