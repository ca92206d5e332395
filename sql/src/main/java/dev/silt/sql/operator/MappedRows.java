package dev.silt.sql.operator;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a function makes of each batch of a source, in order. Several batches are worked on at once. */
public final class MappedRows implements BatchSource {
    private final BatchSource input;
    private final StructType schema;
    private final UnaryOperator<Batch> function;
    private final Workers workers;
    private final long ahead;
    private final Deque<Workers.Task<Batch>> running = new ArrayDeque<>();
    private boolean ended;

    /** A function that is not {@code costly} runs on the caller's thread, and no batch is read ahead for it. */
    public MappedRows(
            BatchSource input, StructType schema, UnaryOperator<Batch> function, boolean costly, Resources resources) {
        this.input = input;
        this.schema = schema;
        this.function = function;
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
        while (!ended && running.size() <= ahead) {
            Batch batch = input.next();
            if (batch == null) {
                ended = true;
            } else if (ahead == 0) {
                return function.apply(batch);
            } else {
                running.addLast(workers.submit(() -> function.apply(batch)));
            }
        }
        return running.isEmpty() ? null : running.removeFirst().join();
    }
}
