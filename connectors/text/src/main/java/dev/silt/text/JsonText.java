package dev.silt.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Vectors as strict JSON. */
final class JsonText {
    private static final JsonFactory FACTORY = new JsonFactory().setRootValueSeparator(null);

    private JsonText() {}

    static byte[] lines(Batch batch) {
        return write(batch.asStruct(), 0, batch.size(), "\n").toByteArray();
    }

    static String value(Vector vector, int row) {
        return write(vector, row, row + 1, "").toString(StandardCharsets.UTF_8);
    }

    private static ByteArrayOutputStream write(Vector vector, int from, int to, String after) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
            for (int row = from; row < to; row++) {
                write(vector, row, json);
                json.writeRaw(after);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes;
    }

    private static void write(Vector vector, int row, JsonGenerator json) throws IOException {
        if (vector.isNull(row)) {
            json.writeNull();
            return;
        }
        switch (vector.kind()) {
            case BOOLEAN -> json.writeBoolean(((LongVector) vector).getLong(row) != 0);
            case BYTE, SHORT, INT, LONG -> json.writeNumber(((LongVector) vector).getLong(row));
            case DECIMAL, WIDE_DECIMAL -> json.writeNumber(ScalarText.of(vector, row));
            case FLOAT, DOUBLE -> {
                if (Double.isFinite(((LongVector) vector).getDouble(row))) {
                    json.writeNumber(ScalarText.of(vector, row));
                } else {
                    json.writeString(ScalarText.of(vector, row));
                }
            }
            case STRING -> {
                BytesVector strings = (BytesVector) vector;
                json.writeUTF8String(strings.data(), strings.start(row), strings.end(row) - strings.start(row));
            }
            case STRUCT -> writeStruct((StructVector) vector, row, json);
            case ARRAY -> writeArray((ListVector) vector, row, json);
            case MAP -> writeMap((ListVector) vector, row, json);
            default -> json.writeString(ScalarText.of(vector, row));
        }
    }

    private static void writeStruct(StructVector struct, int row, JsonGenerator json) throws IOException {
        json.writeStartObject();
        for (int i = 0; i < struct.fields().size(); i++) {
            json.writeFieldName(struct.structType().at(i).getName());
            write(struct.field(i), row, json);
        }
        json.writeEndObject();
    }

    private static void writeArray(ListVector list, int row, JsonGenerator json) throws IOException {
        json.writeStartArray();
        for (int i = list.offsets()[row]; i < list.offsets()[row + 1]; i++) {
            write(list.elements(), i, json);
        }
        json.writeEndArray();
    }

    private static void writeMap(ListVector map, int row, JsonGenerator json) throws IOException {
        StructVector entries = (StructVector) map.elements();
        json.writeStartObject();
        for (int i = map.offsets()[row]; i < map.offsets()[row + 1]; i++) {
            json.writeFieldName(TextOutput.text(entries.field(0), i));
            write(entries.field(1), i, json);
        }
        json.writeEndObject();
    }
}
