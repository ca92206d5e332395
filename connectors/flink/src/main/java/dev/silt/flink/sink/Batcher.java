package dev.silt.flink.sink;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.rows.SizeEstimate;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.flink.runtime.Step;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.IdentityValues;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.operations.JavaRows;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.schema.MaskedColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns stream elements into batches with the table's columns. It reads the table's metadata again for the first rows
 * after each checkpoint.
 */
final class Batcher<T> implements Step<T> {
    /**
     * Elements are converted in chunks of this size, so that they are still in the CPU cache when their columns are
     * read.
     */
    private static final int CHUNK_ROWS = 1 << 11;

    private final Elements<T> elements;
    private final TableLog log;
    private final Resources resources;
    private final Step<FittedRows> next;
    private final List<Object> chunk = new ArrayList<>();
    private long chunkBytes;
    private @Nullable Target target;

    /**
     * Generates identity values. It is kept across checkpoints, so that not every one needs a commit to reserve ids.
     */
    private @Nullable Numbering numbering;

    private record Target(TableMetadata metadata, FittedSource fitter) {}

    private record Numbering(TableMetadata metadata, IdentityValues ids) {}

    Batcher(Elements<T> elements, TableLog log, Resources resources, Step<FittedRows> next) {
        this.elements = elements;
        this.log = log;
        this.resources = resources;
        this.next = next;
    }

    @Override
    public void accept(T element) throws IOException {
        if (element instanceof Input input) {
            convertChunk();
            convert(input);
            return;
        }
        try {
            Object row = elements.held(element);
            chunk.add(row);
            chunkBytes += SizeEstimate.of(row);
        } catch (BadRowException e) {
            throw placed(e);
        }
        if (chunk.size() == CHUNK_ROWS || chunkBytes >= Batch.TARGET_BYTES) {
            convertChunk();
        }
    }

    @Override
    public void flush() throws IOException {
        convertChunk();
        target = null;
        next.flush();
    }

    @Override
    public void close() {
        next.close();
    }

    private void convertChunk() throws IOException {
        if (!chunk.isEmpty()) {
            convert(new JavaRows(chunk, false));
            chunk.clear();
            chunkBytes = 0;
        }
    }

    private void convert(Input rows) throws IOException {
        TableMetadata metadata = target == null ? latestMetadata() : target.metadata();
        try (BatchSource source = rows.open(metadata.schema(), resources)) {
            if (target == null) {
                target = new Target(metadata, new FittedSource(BatchSource.of(source.schema(), List.of()), metadata));
            }
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                Batch fitted = target.fitter().fit(batch);
                next.accept(new FittedRows(
                        metadata, Objects.requireNonNull(numbering).ids().number(fitted)));
            }
        } catch (BadRowException e) {
            throw placed(e);
        }
    }

    /**
     * Returns the latest metadata without the identity columns' high-water marks. Those change with every reservation,
     * and would make the tasks' metadata differ.
     */
    private TableMetadata latestMetadata() {
        TableState state = log.latest();
        state.checkWritable();
        MaskedColumns.refuse(state.metadata(), "Flink's sink", log.storage().location());
        TableMetadata metadata = IdentityColumns.withoutMarks(state.metadata());
        if (numbering == null
                || !numbering.metadata().equals(metadata)
                || !numbering.ids().areOwnIn(state.metadata())) {
            numbering = new Numbering(metadata, new IdentityValues(log, Control.NONE, metadata, metadata));
        }
        return metadata;
    }

    /** Names the table in the error instead of the row's number in its chunk, which would mean nothing to the user. */
    private BadRowException placed(BadRowException e) {
        return new BadRowException("An element for " + log.storage().location(), e.column(), e.problem());
    }
}
