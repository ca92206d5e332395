package dev.silt.text;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;

/** Formats batches as CSV. */
final class CsvText {
    /** In a large row, a value of this size is streamed. */
    private static final int PIECE_BYTES = 48 << 10;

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

    /** Writes one row straight to a stream. Its long values are quoted, whatever they hold. */
    static void largeRow(Batch batch, int row, boolean escapeFormulas, OutputStream to) throws IOException {
        CsvText csv = new CsvText(escapeFormulas);
        for (int i = 0; i < batch.columns().size(); i++) {
            Vector column = batch.column(i);
            if (!column.isNull(row) && column.fullBytes(row, row + 1) > PIECE_BYTES + Integer.BYTES) {
                csv.streamValue(column, row, to);
            } else if (!column.isNull(row)) {
                csv.addValue(column, row);
            }
            csv.out.write(i + 1 < batch.columns().size() ? ',' : '\n');
            to.write(csv.out.array(), 0, csv.out.size());
            csv.out.resize(0);
        }
    }

    private void streamValue(Vector vector, int row, OutputStream to) throws IOException {
        to.write('"');
        try (OutputStream quoted = new BufferedOutputStream(new DoubledQuotes(to), PIECE_BYTES)) {
            if (!(vector instanceof BytesVector bytes)) {
                json.value(vector, row, quoted);
            } else if (vector.kind() == Kind.STRING) {
                if (escapeFormulas && Formulas.mayStartWith(bytes.data()[bytes.start(row)])) {
                    quoted.write(marks(bytes.getString(row)));
                }
                quoted.write(bytes.data(), bytes.start(row), bytes.end(row) - bytes.start(row));
            } else {
                for (int at = bytes.start(row); at < bytes.end(row); at += PIECE_BYTES) {
                    byte[] piece = Base64.getEncoder()
                            .encode(Arrays.copyOfRange(bytes.data(), at, Math.min(bytes.end(row), at + PIECE_BYTES)));
                    if (escapeFormulas && at == bytes.start(row)) {
                        quoted.write(marks(new String(piece, StandardCharsets.US_ASCII)));
                    }
                    quoted.write(piece);
                }
            }
        }
        to.write('"');
    }

    private static byte[] marks(String text) {
        return String.valueOf(Formulas.MARK)
                .repeat(Formulas.escape(text).length() - text.length())
                .getBytes(StandardCharsets.US_ASCII);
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
        } else if (!vector.kind().isOrderedScalar()) {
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
        at = doubleQuotes(text, start, end, into, at);
        into[at++] = '"';
        out.resize(at);
    }

    /** Copies text with each quote twice, and returns where the copy ends. */
    private static int doubleQuotes(byte[] text, int start, int end, byte[] into, int from) {
        int at = from;
        for (int i = start; i < end; i++) {
            if (text[i] == '"') {
                into[at++] = '"';
            }
            into[at++] = text[i];
        }
        return at;
    }

    // Semicolons, tabs and bars are quoted too, so that a reader that detects the delimiter does not pick one of them.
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

    /** Writes each quote twice. Closing it leaves the stream open. */
    private static final class DoubledQuotes extends OutputStream {
        private final OutputStream to;
        private final byte[] doubled = new byte[2 * PIECE_BYTES];

        DoubledQuotes(OutputStream to) {
            this.to = to;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] text, int start, int length) throws IOException {
            for (int from = start; from < start + length; from += PIECE_BYTES) {
                to.write(
                        doubled, 0, doubleQuotes(text, from, Math.min(start + length, from + PIECE_BYTES), doubled, 0));
            }
        }
    }
}
