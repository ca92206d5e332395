package dev.silt.text;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.files.FileOrigin;
import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.SparseOrigin;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Types;
import io.delta.kernel.types.StructType;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the input from its first row. It either returns batches of a fixed schema, or only infers types.
 *
 * <p>The caller's thread reads chunks into a few reused buffers, and the worker threads parse them. The columns and
 * value kinds that each chunk adds are merged into the input's {@link InferredColumn} in order, and {@link #next} throws if they
 * change the schema.
 */
final class Pass implements BatchSource {
    /** The memory that one thread's jobs are assumed to need for each column. */
    private static final int BUDGET_PER_COLUMN = 2 << 10;

    private final TextReading reading;
    private final StructType schema;
    private final boolean closesReading;
    private final Chunks chunks;
    private final Pipeline<Job> jobs;
    private final Deque<Job> idle = new ArrayDeque<>();
    private final long storedBytes;
    private @Nullable TotalRow totalRow;
    private long textBytes;
    private long untilBytes = Long.MAX_VALUE;
    private boolean converting = true;
    private boolean ended;
    private boolean contradicted;
    private boolean failed;

    /** A chunk's buffers, and the work on it. */
    private final class Job implements Supplier<Job> {
        final Chunk chunk = new Chunk();
        final Cells rows = new Cells(chunk, reading.target);
        boolean converts;

        @Nullable
        Batch batch;

        double[] sums = new double[0];

        @Override
        public Job get() {
            rows.parse();
            try {
                if (converts) {
                    StructVector values = (StructVector) Conversion.to(rows, schema);
                    Map<ColumnPath, BitSet> missingKeys = new HashMap<>();
                    rows.findMissingKeys(schema, ColumnPath.of(), missingKeys);
                    Batch converted = new Batch(
                            values, new FileOrigin(chunk.fileName, new SparseOrigin(rows.origin(), missingKeys)));
                    sums = TotalRow.isCheckedIn(chunk.file()) ? TotalRow.sums(converted) : sums;
                    batch = converted;
                }
                if (!converts || rows.hasNewTypeInfo) {
                    Inference.survey(rows);
                }
            } catch (BadRowException e) {
                // Only string columns are checked for valid UTF-8, so the real cause may be a wrong encoding. Report
                // that first.
                chunk.requireValid();
                throw e;
            }
            return this;
        }
    }

    Pass(TextReading reading, StructType schema, boolean closesReading) {
        this.reading = reading;
        this.schema = schema;
        this.closesReading = closesReading;
        this.jobs = new Pipeline<>(reading.resources.workers(), this::nextJob);
        this.chunks = new Chunks(reading.files);
        long total = 0;
        for (SourceFile file : reading.files) {
            total = total < 0 || file.size < 0 ? -1 : total + file.size;
        }
        storedBytes = total;
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        try {
            for (Job job = jobs.next(); job != null; job = jobs.next()) {
                Batch batch = accept(job);
                if (batch.size() > 0) {
                    return batch;
                }
            }
            endFile();
            return null;
        } catch (SiltException e) {
            failed = !contradicted;
            throw e;
        }
    }

    /**
     * Continues without making batches until about {@code bytes} of text are read in all. True if the input has ended.
     */
    boolean survey(long bytes) {
        converting = false;
        untilBytes = bytes;
        for (Job job = jobs.next(); job != null; job = jobs.next()) {
            learnFrom(job.rows);
            release(job);
            if (untilBytes == Long.MAX_VALUE) {
                reading.surveyListener.accept(progress());
            }
        }
        return ended;
    }

    /** Whether {@link #next} threw because a row does not fit the schema. */
    boolean isContradicted() {
        return contradicted;
    }

    /** Whether {@link #next} threw for a fault of the input. */
    boolean hasFailed() {
        return failed;
    }

    long textBytes() {
        return textBytes;
    }

    @Override
    public double progress() {
        return storedBytes <= 0 ? Double.NaN : Math.min(1, (double) chunks.bytesRead() / storedBytes);
    }

    @Override
    public void close() {
        jobs.close();
        // Closing discards jobs whose rows were never surveyed, so the end no longer counts as reached.
        ended = false;
        try (chunks) {
            if (closesReading) {
                reading.close();
            }
        }
    }

    private @Nullable Job nextJob() {
        if (textBytes >= untilBytes) {
            return null;
        }
        Job job = idle.isEmpty() ? new Job() : idle.pop();
        ended = !chunks.next(job.chunk);
        textBytes += ended ? 0 : job.chunk.length;
        if (!ended && isLarge(job)) {
            jobs.holdBack();
        }
        job.converts = converting;
        return ended ? null : job;
    }

    private static boolean isLarge(Job job) {
        return job.chunk.capacity() > HeapLimit.LARGE_BATCH_BYTES / 2;
    }

    private Batch accept(Job job) {
        requireSchema(job);
        while (job.rows.needsReparse) {
            // The cells now know which columns are strings, so parsing again keeps their objects and arrays as JSON.
            requireSchema(job.get());
        }
        Batch batch = Objects.requireNonNull(job.batch);
        SourceFile file = job.chunk.file();
        if (totalRow != null && totalRow.file != file) {
            endFile();
        }
        if (TotalRow.isCheckedIn(file)) {
            totalRow = totalRow == null ? new TotalRow(file, schema.length()) : totalRow;
            totalRow.add(batch, job.sums);
        }
        release(job);
        return batch;
    }

    private void requireSchema(Job job) {
        if (learnFrom(job.rows) && !Types.equal(schema, reading.schemaSoFar())) {
            contradicted = true;
            converting = false;
            String file = job.chunk.fileName;
            release(job);
            // TextReading catches this and restarts if the schema was a guess. The user sees it only if the whole input
            // had been surveyed.
            throw new BadInputException(file + " changed while it was being read.");
        }
    }

    /** Merges the rows' new columns and value kinds into the shape. Returns false if they had none. */
    private boolean learnFrom(Cells rows) {
        if (!rows.hasNewTypeInfo) {
            return false;
        }
        reading.shape.mergeWith(rows);
        rows.hasNewTypeInfo = false;
        // Objects with very many keys become text in the end, so for a while there may be more columns than the limit.
        long mostColumns = Math.max(
                2L * Limits.COLUMNS,
                reading.resources.budget().total() / reading.resources.workers().threads() / BUDGET_PER_COLUMN);
        if (reading.shape.keys().size() > Limits.COLUMNS || reading.shape.columns() > mostColumns) {
            throw new BadInputException("The input has more than " + Limits.COLUMNS + " columns, which is the limit.");
        }
        return true;
    }

    /** Resubmits the job if its chunk has unparsed rows, and otherwise keeps its buffers for reuse. */
    private void release(Job job) {
        job.batch = null;
        if (job.chunk.moveToRest()) {
            job.converts = converting;
            jobs.addFirst(job);
        } else if (!isLarge(job)) {
            idle.push(job);
        }
    }

    private void endFile() {
        if (totalRow != null) {
            totalRow.check();
            totalRow = null;
        }
    }
}
