package dev.silt.sql.operator;

import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.task.CurrentOperation;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Applies a function to each batch of a source, several batches in parallel, and returns the results in order. A costly
 * function runs under {@link Parts}, so a batch whose result would be too large is split and tried again.
 */
public final class MappedRows implements BatchSource {
    private final BatchSource input;
    private final StructType schema;
    private final UnaryOperator<Batch> function;
    private final Workers workers;
    private final long ahead;
    private final boolean costly;
    private final Deque<Workers.Task<Started>> running = new ArrayDeque<>();
    private Iterator<Batch> rest = Collections.emptyIterator();
    /** Whether the last batch or its result was large, in which case no further batch is read ahead. */
    private boolean large;

    private boolean ended;

    private record Started(Batch first, Iterator<Batch> rest) {}

    /** A function that is not {@code costly} runs on the caller's thread, and no batch is read ahead for it. */
    public MappedRows(
            BatchSource input, StructType schema, UnaryOperator<Batch> function, boolean costly, Resources resources) {
        this.input = input;
        this.schema = schema;
        this.function = function;
        this.costly = costly;
        workers = resources.workers();
        ahead = costly ? Math.min(workers.threads(), resources.budget().total() / (16L * Batch.TARGET_BYTES)) : 0;
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        Batch result = nextResult();
        while (result != null && result.size() == 0) {
            result = nextResult();
        }
        return result;
    }

    @Override
    public double progress() {
        return input.progress();
    }

    @Override
    public void close() {
        running.forEach(Workers.Task::discard);
        running.clear();
        input.close();
    }

    private @Nullable Batch nextResult() {
        workers.checkCancelled();
        if (rest.hasNext()) {
            return CurrentOperation.run(workers, rest::next);
        }
        rest = Collections.emptyIterator();
        while (!ended && running.size() <= (large ? 0 : ahead)) {
            Batch batch = input.next();
            if (batch == null) {
                ended = true;
            } else if (!costly) {
                return function.apply(batch);
            } else {
                large = batch.bytes() > HeapLimit.LARGE_BATCH_BYTES;
                running.addLast(workers.submit(() -> {
                    Parts<Batch> parts = Parts.of(batch, function);
                    return new Started(parts.next(), parts.hasNext() ? parts : Collections.emptyIterator());
                }));
            }
        }
        if (running.isEmpty()) {
            return null;
        }
        Started started = running.removeFirst().join();
        rest = started.rest();
        large |= rest.hasNext();
        return started.first();
    }
}
