package dev.silt.text;

import dev.silt.columnar.Internal;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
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
        write(source, JsonText::lines, out, resources);
    }

    /**
     * Writes CSV with a header. Null is an empty field, the empty string is {@code ""}, and nested values are JSON.
     *
     * @param escapeFormulas whether to put an apostrophe before text that a spreadsheet would run as a formula
     */
    public static void writeCsv(BatchSource source, boolean escapeFormulas, OutputStream out, Resources resources)
            throws IOException {
        out.write(CsvText.header(source.schema(), escapeFormulas).toByteArray());
        write(source, batch -> CsvText.rows(batch, escapeFormulas), out, resources);
    }

    /** One value that is not null, as CSV holds it before quoting. */
    public static String text(Vector vector, int row) {
        return vector.kind().isNested() ? new JsonText().value(vector, row).toString() : ScalarText.of(vector, row);
    }

    private static void write(
            BatchSource source, Function<Batch, ByteSink> format, OutputStream out, Resources resources)
            throws IOException {
        try (Pipeline<ByteSink> texts = new Pipeline<>(resources.workers(), new Slices(source, format))) {
            for (ByteSink text = texts.next(); text != null; text = texts.next()) {
                out.write(text.array(), 0, text.size());
            }
        }
        out.flush();
    }

    /** Text can be far larger than the batch it comes from, so a job takes only some of its rows. */
    private static final class Slices implements Supplier<@Nullable Supplier<ByteSink>> {
        private static final int VALUES_PER_JOB = 1 << 15;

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
            taken = to;
            current = to < batch.size() ? batch : null;
            return () -> format.apply(Gather.range(batch, from, to));
        }
    }
}
