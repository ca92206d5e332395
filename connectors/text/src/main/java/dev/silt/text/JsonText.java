package dev.silt.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.IdentityHashMap;

/** Formats vectors as strict JSON. It is not thread-safe. */
final class JsonText {
    private static final JsonFactory FACTORY = new JsonFactory()
            .setRootValueSeparator(null)
            .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
            .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);

    private final ByteSink out = new ByteSink();
    private final ByteSink scalar = new ByteSink();
    private final char[] digits = new char[64];
    private final IdentityHashMap<StructVector, SerializedString[]> keys = new IdentityHashMap<>();

    static ByteSink lines(Batch batch) {
        JsonText text = new JsonText();
        text.out.reserve(Math.toIntExact(batch.bytes() * 3));
        return text.write(batch.asStruct(), 0, batch.size(), "\n");
    }

    /** Writes one row as a line, straight to a stream. */
    static void line(Batch batch, int row, OutputStream to) throws IOException {
        new JsonText().write(batch.asStruct(), row, row + 1, "\n", to);
    }

    /** Writes one value straight to a stream. */
    void value(Vector vector, int row, OutputStream to) throws IOException {
        write(vector, row, row + 1, "", to);
    }

    /** The text of one value, which the next call overwrites. */
    ByteSink value(Vector vector, int row) {
        out.resize(0);
        return write(vector, row, row + 1, "");
    }

    private ByteSink write(Vector vector, int from, int to, String after) {
        try {
            write(vector, from, to, after, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out;
    }

    private void write(Vector vector, int from, int to, String after, OutputStream target) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(target)) {
            for (int row = from; row < to; row++) {
                write(vector, row, json);
                json.writeRaw(after);
            }
        }
    }

    private void write(Vector vector, int row, JsonGenerator json) throws IOException {
        if (vector.isNull(row)) {
            json.writeNull();
            return;
        }
        switch (vector.kind()) {
            case BOOLEAN -> json.writeBoolean(((LongVector) vector).getLong(row) != 0);
            case BYTE, SHORT, INT, LONG -> json.writeNumber(((LongVector) vector).getLong(row));
            case DECIMAL, WIDE_DECIMAL -> writeScalar(vector, row, true, json);
            case FLOAT, DOUBLE -> writeScalar(vector, row, Double.isFinite(((LongVector) vector).getDouble(row)), json);
            case STRING -> {
                BytesVector strings = (BytesVector) vector;
                json.writeUTF8String(strings.data(), strings.start(row), strings.end(row) - strings.start(row));
            }
            case BINARY -> {
                BytesVector bytes = (BytesVector) vector;
                json.writeBinary(bytes.data(), bytes.start(row), bytes.end(row) - bytes.start(row));
            }
            case VARIANT -> json.writeRawValue(String.valueOf(vector.get(row)));
            case STRUCT -> writeStruct((StructVector) vector, row, json);
            case ARRAY -> writeArray((ListVector) vector, row, json);
            case MAP -> writeMap((ListVector) vector, row, json);
            default -> writeScalar(vector, row, false, json);
        }
    }

    private void writeScalar(Vector vector, int row, boolean isNumber, JsonGenerator json) throws IOException {
        scalar.resize(0);
        ScalarText.write(vector, row, scalar);
        byte[] text = scalar.array();
        if (isNumber) {
            for (int i = 0; i < scalar.size(); i++) {
                digits[i] = (char) text[i];
            }
            json.writeNumber(digits, 0, scalar.size());
        } else {
            json.writeRawUTF8String(text, 0, scalar.size());
        }
    }

    private void writeStruct(StructVector struct, int row, JsonGenerator json) throws IOException {
        SerializedString[] names = keys.computeIfAbsent(
                struct,
                key -> key.structType().fieldNames().stream()
                        .map(SerializedString::new)
                        .toArray(SerializedString[]::new));
        json.writeStartObject();
        for (int i = 0; i < names.length; i++) {
            // A variant can hold JSON's null, so the column's own NULL is a missing key.
            if (struct.field(i).kind() != Kind.VARIANT || !struct.field(i).isNull(row)) {
                json.writeFieldName(names[i]);
                write(struct.field(i), row, json);
            }
        }
        json.writeEndObject();
    }

    private void writeArray(ListVector list, int row, JsonGenerator json) throws IOException {
        json.writeStartArray();
        for (int i = list.offsets()[row]; i < list.offsets()[row + 1]; i++) {
            write(list.elements(), i, json);
        }
        json.writeEndArray();
    }

    private void writeMap(ListVector map, int row, JsonGenerator json) throws IOException {
        StructVector entries = (StructVector) map.elements();
        json.writeStartObject();
        for (int i = map.offsets()[row]; i < map.offsets()[row + 1]; i++) {
            json.writeFieldName(TextOutput.text(entries.field(0), i));
            write(entries.field(1), i, json);
        }
        json.writeEndObject();
    }
}
