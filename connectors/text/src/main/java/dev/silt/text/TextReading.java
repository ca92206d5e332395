package dev.silt.text;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.columnar.vector.Types;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One read of a {@link TextInput}, which infers types that fit the whole input in as few passes as it can.
 *
 * <p>A survey is a pass that only infers types. CSV whose columns are all in the table needs none. For other input,
 * {@link #read} surveys the first rows and converts with their types. If a later row contradicts them, it surveys
 * further and starts again.
 */
final class TextReading implements AutoCloseable {
    private static final long FIRST_SURVEY_BYTES = 1 << 18;

    /**
     * After a contradiction, the survey continues to this multiple of the bytes read, which bounds the repeated work.
     */
    private static final int SURVEY_GROWTH = 16;

    final List<SourceFile> files = new ArrayList<>();
    final @Nullable StructType target;
    final Resources resources;
    final DoubleConsumer surveyListener;
    final InferredColumn shape = new InferredColumn("");

    TextReading(
            List<TextFile> inputs,
            TextOptions options,
            @Nullable StructType target,
            Resources resources,
            DoubleConsumer surveyListener) {
        this.target = target;
        this.resources = resources;
        this.surveyListener = surveyListener;
        for (TextFile input : inputs) {
            files.add(new SourceFile(input, options, resources));
        }
    }

    /** The rows under their final types. Closing the source closes this. */
    BatchSource open() {
        try {
            if (needsSurvey()) {
                survey(Long.MAX_VALUE);
            }
            return new Pass(this, finalSchema(), true);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** As {@link Input#read}. */
    <T> T read(Function<BatchSource, T> reader) {
        boolean surveyed = !needsSurvey() || survey(FIRST_SURVEY_BYTES);
        while (!surveyed) {
            StructType guess = schemaSoFar();
            if (guess == null) {
                survey(Long.MAX_VALUE);
                break;
            }
            try (Pass pass = new Pass(this, guess, false)) {
                try {
                    return reader.apply(pass);
                } catch (SiltException e) {
                    if (pass.hasFailed()) {
                        throw e;
                    }
                    // If the exception came from the reader, its cause may be a column or type that only later rows
                    // show. Survey the rest, and try again if the schema changes.
                    surveyed = pass.survey(pass.isContradicted() ? SURVEY_GROWTH * pass.textBytes() : Long.MAX_VALUE);
                    if (!pass.isContradicted() && Types.equal(guess, finalSchema())) {
                        throw e;
                    }
                }
            }
        }
        try (Pass pass = new Pass(this, finalSchema(), false)) {
            return reader.apply(pass);
        }
    }

    /** The schema that fits the rows surveyed so far. Null if they have no column, or an ambiguous value. */
    @Nullable
    StructType schemaSoFar() {
        try {
            return shape.keys().isEmpty() ? null : shape.schema(target);
        } catch (BadRowException ambiguity) {
            return null;
        }
    }

    @Override
    public void close() {
        files.forEach(SourceFile::close);
    }

    private boolean needsSurvey() {
        for (SourceFile file : files) {
            if (file.syntax() instanceof CsvSyntax csv) {
                csv.names().forEach(shape::headerField);
                if (target == null
                        || !InferredColumn.fieldsByKey(target).keySet().containsAll(shape.keys())) {
                    return true;
                }
                if (!csv.hasAmbiguousValues()) {
                    file.readOnlyOnce();
                }
                return false;
            }
            if (file.syntax() != null) {
                return true;
            }
        }
        return false;
    }

    /** Surveys about {@code bytes} of text from the start. Returns true if that reached the end of the input. */
    private boolean survey(long bytes) {
        try (Pass pass = new Pass(this, new StructType(), false)) {
            return pass.survey(bytes);
        }
    }

    private StructType finalSchema() {
        if (shape.keys().isEmpty()) {
            if (target == null) {
                throw new BadInputException(files.get(0).name + " is empty, so it names no columns for a new table.");
            }
            target.fieldNames().forEach(shape::field);
        }
        return shape.schema(target);
    }
}
