package dev.silt.text;

import dev.silt.columnar.Internal;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes batches as UTF-8 text, which {@link TextInput} reads back to the same values when given their schema. */
@Internal
public final class TextOutput {
    private TextOutput() {}

    /** Writes JSON Lines. NaN and the infinities are strings, since JSON has no such numbers. */
    public static void writeJsonLines(BatchSource source, OutputStream out, Resources resources) throws IOException {
        write(source, JsonText::lines, JsonText::line, out, resources);
    }

    /**
     * Writes CSV with a header. Null is an empty field, the empty string is {@code ""}, and nested values are JSON.
     *
     * @param escapeFormulas whether to put an apostrophe before text that a spreadsheet would run as a formula
     */
    public static void writeCsv(BatchSource source, boolean escapeFormulas, OutputStream out, Resources resources)
            throws IOException {
        out.write(CsvText.header(source.schema(), escapeFormulas).toByteArray());
        write(
                source,
                batch -> CsvText.rows(batch, escapeFormulas),
                (batch, row, to) -> CsvText.largeRow(batch, row, escapeFormulas, to),
                out,
                resources);
    }

    /** One value that is not null, as CSV holds it before quoting. */
    public static String text(Vector vector, int row) {
        if (vector.kind() == Kind.STRING) {
            return ((BytesVector) vector).getString(row);
        }
        return vector.kind().isNested() ? new JsonText().value(vector, row).toString() : ScalarText.of(vector, row);
    }

    private static void write(
            BatchSource source,
            Function<Batch, ByteSink> format,
            LargeRows large,
            OutputStream out,
            Resources resources)
            throws IOException {
        Slices slices = new Slices(source, format);
        do {
            try (Pipeline<ByteSink> texts = new Pipeline<>(resources.workers(), slices)) {
                for (ByteSink text = texts.next(); text != null; text = texts.next()) {
                    out.write(text.array(), 0, text.size());
                }
            }
        } while (slices.writeLargeRow(large, out));
        out.flush();
    }

    /** Writes one row without holding its text. */
    @FunctionalInterface
    private interface LargeRows {
        void write(Batch batch, int row, OutputStream out) throws IOException;
    }

    /**
     * Supplies formatting jobs of a few rows each, since text can be far larger than the batch that it comes from. It
     * returns null before a row that is too large to buffer, which {@link #writeLargeRow} then streams.
     */
    private static final class Slices implements Supplier<@Nullable Supplier<ByteSink>> {
        private static final int VALUES_PER_JOB = 1 << 15;
        private static final int BYTES_PER_JOB = 1 << 20;

        private final BatchSource source;
        private final Function<Batch, ByteSink> format;
        private @Nullable Batch current;
        private int taken;

        Slices(BatchSource source, Function<Batch, ByteSink> format) {
            this.source = source;
            this.format = format;
        }

        @Override
        public @Nullable Supplier<ByteSink> get() {
            Batch batch = current == null ? source.next() : current;
            if (batch == null) {
                return null;
            }
            int from = current == null ? 0 : taken;
            int to = Math.min(
                    batch.size(),
                    from + 1 + VALUES_PER_JOB / Math.max(1, batch.columns().size()));
            while (to - from > 1 && batch.asStruct().fullBytes(from, to) > BYTES_PER_JOB) {
                to = (from + to) >>> 1;
            }
            if (to - from == 1 && batch.asStruct().fullBytes(from, to) > BYTES_PER_JOB) {
                moveTo(batch, from);
                return null;
            }
            int end = to;
            moveTo(batch, end);
            return () -> format.apply(Gather.range(batch, from, end));
        }

        /** Writes the row before which the jobs ended. False if they ended with the source. */
        boolean writeLargeRow(LargeRows large, OutputStream out) throws IOException {
            Batch batch = current;
            if (batch != null) {
                large.write(batch, taken, out);
                moveTo(batch, taken + 1);
            }
            return batch != null;
        }

        private void moveTo(Batch batch, int row) {
            taken = row;
            current = row < batch.size() ? batch : null;
        }
    }
}
