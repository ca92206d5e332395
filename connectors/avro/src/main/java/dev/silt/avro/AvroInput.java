package dev.silt.avro;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.Errors;
import dev.silt.columnar.InputContext;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.files.FileOrigin;
import dev.silt.columnar.files.InputFiles;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.rows.ObjectSource;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Local Avro files as rows to be written. Their columns are joined by name, so the files may have different versions of
 * a schema, and folders such as {@code year=2024} in their paths become columns too.
 *
 * <pre>{@code table.append(AvroInput.of(Path.of("exports/events")));}</pre>
 *
 * <p>A file that is not Avro, or is cut short or damaged, fails the write with a {@link BadInputException}. Records that
 * are in memory already need no input: pass them to the write as they are.
 */
public final class AvroInput implements Input {
    private final List<Path> paths;
    private final boolean partitionFolders;

    private AvroInput(List<Path> paths, boolean partitionFolders) {
        this.paths = List.copyOf(paths);
        this.partitionFolders = partitionFolders;
    }

    /** As {@link #of(List)}. */
    public static AvroInput of(Path... paths) {
        return of(List.of(paths));
    }

    /**
     * Returns an input of files, folders of files, or globs such as {@code events/2024-*.avro}. Nothing is read until
     * the write runs.
     *
     * @throws InvalidCallException if the list is empty
     */
    public static AvroInput of(List<Path> paths) {
        if (paths.isEmpty()) {
            throw new InvalidCallException("There must be at least one Avro file to read.");
        }
        return new AvroInput(paths, true);
    }

    /** Returns a copy that does or does not turn folders such as {@code year=2024} into columns. By default it does. */
    public AvroInput partitionFolders(boolean asColumns) {
        return new AvroInput(paths, asColumns);
    }

    @Override
    public BatchSource open(@Nullable StructType target, InputContext context) {
        InputFiles files = InputFiles.find(paths);
        StructType schema = new StructType();
        long bytes = 0;
        for (Path path : files.paths()) {
            context.checkCancelled();
            try (AvroFile file = new AvroFile(path)) {
                schema = InputSchemas.union(schema, file.columns(target));
                bytes += file.size();
            } catch (BadValueException e) {
                throw Errors.endWith(
                        e.at(row -> path.toString()),
                        "Declare its type with schema(), and each file is fitted to that.");
            }
        }
        BatchSource source = new Source(files.paths().iterator(), schema, bytes, context);
        return partitionFolders ? files.withPartitionColumns(source, target) : source;
    }

    /** Reads one file after another. */
    private static final class Source implements BatchSource {
        private final Iterator<Path> paths;
        private final StructType schema;
        private final long bytes;
        private final InputContext context;
        private long bytesOfEndedFiles;
        private @Nullable AvroFile file;
        private @Nullable BatchSource rows;

        Source(Iterator<Path> paths, StructType schema, long bytes, InputContext context) {
            this.paths = paths;
            this.schema = schema;
            this.bytes = bytes;
            this.context = context;
        }

        @Override
        public StructType schema() {
            return schema;
        }

        @Override
        public @Nullable Batch next() {
            while (file != null || paths.hasNext()) {
                if (file == null || rows == null) {
                    file = new AvroFile(paths.next());
                    rows = new ObjectSource(schema, file, file.name() + " row ", context);
                }
                Batch batch = rows.next();
                if (batch != null) {
                    file.requireGregorianCalendar(batch);
                    return batch.withOrigin(new FileOrigin(file.name(), Objects.requireNonNull(batch.origin())));
                }
                bytesOfEndedFiles += file.size();
                close();
            }
            return null;
        }

        @Override
        public double progress() {
            return (bytesOfEndedFiles + (file == null ? 0 : file.position())) / (double) bytes;
        }

        @Override
        public void close() {
            if (rows != null) {
                rows.close();
                rows = null;
            }
            if (file != null) {
                file.close();
                file = null;
            }
        }
    }
}
