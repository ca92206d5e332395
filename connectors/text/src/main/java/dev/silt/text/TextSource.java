package dev.silt.text;

import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.StructVector;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The batches of text files.
 *
 * <p>CSV whose columns all have a type already is parsed as it is read. Anything else is surveyed to its end first,
 * since the last row may change the schema. The survey keeps its batches while they fit the budget, so a chunk is parsed
 * again only if it was not kept, or if its values cannot be widened to the final types.
 */
final class TextSource implements BatchSource {
    private final List<TextFile> files;
    private final TextOptions options;
    private final Resources resources;
    private final MemoryBudget.Reservation memory;
    private final long totalBytes;
    private final Pipeline<Batch> batches;
    private final Deque<Surveyed> surveyed = new ArrayDeque<>();
    private Chunks chunks;
    private @Nullable ChunkSpool spool;
    private StructType schema = new StructType();
    private int surveyedChunks = -1;
    private int chunksReread;

    private record Surveyed(int length, @Nullable Batch batch) {}

    private record Survey(int length, Shape shape, @Nullable Batch batch) {}

    private TextSource(List<TextFile> files, TextOptions options, Resources resources) {
        this.files = files;
        this.options = options;
        this.resources = resources;
        long[] sizes = files.stream().mapToLong(TextFile::size).toArray();
        totalBytes = Arrays.stream(sizes).anyMatch(size -> size < 0)
                ? -1
                : Arrays.stream(sizes).sum();
        memory = resources.budget().reserve();
        chunks = new Chunks(files, options, resources);
        batches = new Pipeline<>(resources.workers(), this::nextJob);
    }

    static TextSource open(
            List<TextFile> files,
            TextOptions options,
            @Nullable StructType target,
            Resources resources,
            DoubleConsumer listener) {
        TextSource source = new TextSource(files, options, resources);
        try {
            source.findSchema(target, listener);
            return source;
        } catch (RuntimeException | Error e) {
            source.close();
            throw e;
        }
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = batches.next();
        while (batch != null && batch.size() == 0) {
            batch = batches.next();
        }
        return batch;
    }

    @Override
    public double progress() {
        if (surveyedChunks > 0) {
            return 1 - (double) surveyed.size() / surveyedChunks;
        }
        return totalBytes <= 0 ? Double.NaN : Math.min(1, (double) chunks.bytesRead() / totalBytes);
    }

    @Override
    public void close() {
        batches.close();
        surveyed.clear();
        memory.close();
        if (spool != null) {
            spool.close();
        }
        chunks.close();
    }

    private void findSchema(@Nullable StructType target, DoubleConsumer listener) {
        Shape shape = new Shape("");
        if (chunks.firstSyntax() instanceof CsvSyntax csv) {
            csv.names().forEach(shape::field);
            if (target != null && Shape.fieldsByKey(target).keySet().containsAll(shape.keys())) {
                schema = shape.schema(target);
                return;
            }
        }
        survey(shape, target, listener);
        if (shape.keys().isEmpty()) {
            if (target == null) {
                throw new SiltException(files.get(0).name() + " is empty, so it names no columns for a new table.");
            }
            target.fieldNames().forEach(shape::field);
        }
        schema = shape.schema(target);
    }

    private void survey(Shape shape, @Nullable StructType target, DoubleConsumer listener) {
        spool = totalBytes < 0 ? new ChunkSpool(resources) : null;
        // The other half is for the writer, which starts while these batches are still held.
        long room = resources.budget().available() / 2;
        try (Pipeline<Survey> surveys = new Pipeline<>(resources.workers(), () -> {
            Chunk chunk = chunks.next();
            if (chunk != null && spool != null) {
                spool.add(chunk);
            }
            return chunk == null ? null : () -> survey(chunk, target);
        })) {
            for (Survey survey = surveys.next(); survey != null; survey = surveys.next()) {
                listener.accept(progress());
                shape.merge(survey.shape());
                if (shape.keys().size() > Limits.COLUMNS) {
                    throw new SiltException(
                            "The input has more than " + Limits.COLUMNS + " columns, which is the limit.");
                }
                Batch batch = survey.batch();
                boolean keep = batch != null && memory.bytes() + heldBytes(batch) <= room;
                surveyed.add(new Surveyed(survey.length(), keep ? batch : null));
                memory.resize(memory.bytes() + (keep ? heldBytes(batch) : 0));
            }
        }
        surveyedChunks = surveyed.size();
        chunks.close();
        chunks = new Chunks(files, options, resources);
    }

    private static Survey survey(Chunk chunk, @Nullable StructType target) {
        Cells rows = Cells.parse(chunk, target);
        Inference.Column column = Inference.ofRows(rows);
        Batch batch = column.vector() instanceof StructVector struct ? new Batch(struct, rows.origin()) : null;
        return new Survey(chunk.text().length(), column.shape(), batch);
    }

    private @Nullable Supplier<Batch> nextJob() {
        if (surveyedChunks < 0) {
            Chunk chunk = chunks.next();
            return chunk == null ? null : () -> parse(chunk);
        }
        int index = surveyedChunks - surveyed.size();
        Surveyed next = surveyed.poll();
        if (next == null) {
            return null;
        }
        Batch kept = next.batch();
        memory.resize(memory.bytes() - heldBytes(kept));
        if (kept != null && Widening.to(kept.asStruct(), schema) instanceof StructVector widened) {
            return () -> new Batch(widened, kept.origin());
        }
        Chunk chunk = spool == null ? reread(index, next.length()) : spool.get(index);
        return () -> parse(chunk);
    }

    private Chunk reread(int index, int length) {
        Chunk chunk = null;
        for (; chunksReread <= index; chunksReread++) {
            chunk = chunks.next();
        }
        if (chunk == null || chunk.text().length() != length) {
            throw new SiltException(
                    (chunk == null ? "An input file" : chunk.file()) + " changed while it was being read.");
        }
        return chunk;
    }

    private Batch parse(Chunk chunk) {
        Cells rows = Cells.parse(chunk, schema);
        return new Batch((StructVector) Conversion.to(rows, schema), rows.origin());
    }

    // Arrays have some room to spare, and the origin holds a line number for each row.
    private static long heldBytes(@Nullable Batch batch) {
        return batch == null ? 0 : batch.bytes() * 9 / 8 + (long) batch.size() * Integer.BYTES;
    }
}
