package dev.silt.text;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Vectors as CSV. */
final class CsvText {
    private static final String FORMULA_STARTS = "=+-@\t\r";

    private final boolean escapeFormulas;
    private byte[] bytes = new byte[1 << 12];
    private int size;

    private CsvText(boolean escapeFormulas) {
        this.escapeFormulas = escapeFormulas;
    }

    static byte[] header(StructType schema, boolean escapeFormulas) {
        CsvText csv = new CsvText(escapeFormulas);
        for (int i = 0; i < schema.length(); i++) {
            csv.addText(schema.at(i).getName());
            csv.add(i + 1 < schema.length() ? ',' : '\n');
        }
        return Arrays.copyOf(csv.bytes, csv.size);
    }

    static byte[] rows(Batch batch, boolean escapeFormulas) {
        CsvText csv = new CsvText(escapeFormulas);
        Vector[] columns = batch.columns().toArray(new Vector[0]);
        for (int row = 0; row < batch.size(); row++) {
            if (allNull(columns, row)) {
                // Bare delimiters would be taken for an empty row, and skipped.
                csv.addPlain("\\N");
            }
            for (int i = 0; i < columns.length; i++) {
                if (!columns[i].isNull(row)) {
                    csv.addValue(columns[i], row);
                }
                csv.add(i + 1 < columns.length ? ',' : '\n');
            }
        }
        return Arrays.copyOf(csv.bytes, csv.size);
    }

    private static boolean allNull(Vector[] columns, int row) {
        for (Vector column : columns) {
            if (!column.isNull(row)) {
                return false;
            }
        }
        return true;
    }

    private void addValue(Vector vector, int row) {
        if (vector.kind() == Kind.STRING) {
            BytesVector strings = (BytesVector) vector;
            addText(strings.data(), strings.start(row), strings.end(row));
        } else if (vector.kind().isNested() || vector.kind() == Kind.BINARY) {
            addText(TextOutput.text(vector, row));
        } else {
            addPlain(ScalarText.of(vector, row));
        }
    }

    private void addText(String text) {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        addText(utf8, 0, utf8.length);
    }

    private void addText(byte[] text, int start, int end) {
        boolean quoted = needsQuotes(text, start, end);
        if (quoted) {
            add('"');
        }
        if (escapeFormulas && start < end && FORMULA_STARTS.indexOf(text[start]) >= 0) {
            add('\'');
        }
        for (int i = start; i < end; i++) {
            if (text[i] == '"') {
                add('"');
            }
            add(text[i]);
        }
        if (quoted) {
            add('"');
        }
    }

    // The other delimiters are quoted too, so that no reader takes them for this file's.
    private static boolean needsQuotes(byte[] text, int start, int end) {
        if (start == end || text[start] == ' ' || text[start] == '\\' || text[end - 1] == ' ') {
            return true;
        }
        for (int i = start; i < end; i++) {
            byte c = text[i];
            if (c == ',' || c == '"' || c == '\n' || c == '\r' || c == '\t' || c == ';' || c == '|') {
                return true;
            }
        }
        return false;
    }

    private void addPlain(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            add(ascii.charAt(i));
        }
    }

    private void add(int c) {
        if (size == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * size);
        }
        bytes[size++] = (byte) c;
    }
}
