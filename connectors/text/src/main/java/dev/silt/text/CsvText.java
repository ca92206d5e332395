package dev.silt.text;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.nio.charset.StandardCharsets;

/** Vectors as CSV. */
final class CsvText {
    private final boolean escapeFormulas;
    private final ByteSink out = new ByteSink();
    private final JsonText json = new JsonText();

    private CsvText(boolean escapeFormulas) {
        this.escapeFormulas = escapeFormulas;
    }

    static ByteSink header(StructType schema, boolean escapeFormulas) {
        CsvText csv = new CsvText(escapeFormulas);
        for (int i = 0; i < schema.length(); i++) {
            csv.addText(schema.at(i).getName());
            csv.out.write(i + 1 < schema.length() ? ',' : '\n');
        }
        return csv.out;
    }

    static ByteSink rows(Batch batch, boolean escapeFormulas) {
        CsvText csv = new CsvText(escapeFormulas);
        csv.out.reserve(Math.toIntExact(batch.bytes() * 3 / 2));
        Vector[] columns = batch.columns().toArray(new Vector[0]);
        for (int row = 0; row < batch.size(); row++) {
            csv.addRow(columns, row);
        }
        return csv.out;
    }

    private void addRow(Vector[] columns, int row) {
        if (allNull(columns, row)) {
            // Bare delimiters would be taken for an empty row, and skipped.
            out.write('\\');
            out.write('N');
        }
        for (int i = 0; i < columns.length; i++) {
            if (!columns[i].isNull(row)) {
                addValue(columns[i], row);
            }
            out.write(i + 1 < columns.length ? ',' : '\n');
        }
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
        } else if (vector.kind().isNested()) {
            ByteSink text = json.value(vector, row);
            addQuoted(text.array(), 0, text.size());
        } else if (vector.kind() == Kind.BINARY) {
            addText(ScalarText.of(vector, row));
        } else {
            ScalarText.write(vector, row, out);
        }
    }

    private void addText(String text) {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        addText(utf8, 0, utf8.length);
    }

    private void addText(byte[] text, int start, int end) {
        if (escapeFormulas && start < end && Formulas.mayStartWith(text[start])) {
            String plain = new String(text, start, end - start, StandardCharsets.UTF_8);
            String escaped = Formulas.escape(plain);
            if (escaped.length() > plain.length()) {
                byte[] utf8 = escaped.getBytes(StandardCharsets.UTF_8);
                addQuoted(utf8, 0, utf8.length);
                return;
            }
        }
        if (needsQuotes(text, start, end)) {
            addQuoted(text, start, end);
        } else {
            out.write(text, start, end - start);
        }
    }

    private void addQuoted(byte[] text, int start, int end) {
        byte[] into = out.reserve(2 * (end - start) + 2);
        int at = out.size();
        into[at++] = '"';
        for (int i = start; i < end; i++) {
            if (text[i] == '"') {
                into[at++] = '"';
            }
            into[at++] = text[i];
        }
        into[at++] = '"';
        out.resize(at);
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
}
