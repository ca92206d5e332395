package dev.silt.table;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.parquet.read.ReadMetrics;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.commit.Control;
import dev.silt.table.scan.ScanPlan;
import dev.silt.table.scan.ScanReporter;
import dev.silt.table.scan.TableScan;
import io.delta.kernel.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A running scan, from {@link Scan#batches}. Close it to release its files and memory. It also closes itself after the
 * last batch and on failure.
 */
public final class ScanResult implements BatchSource {
    private final long version;
    private final TableScan scan;
    private final ScanReporter reporter;
    private final ScanPlan plan;
    private final Resources resources;
    private final BatchSource batches;
    private final long limit;
    private final Control control;
    private long returned;
    private boolean ended;
    private boolean closed;

    ScanResult(
            long version,
            TableScan scan,
            ScanReporter reporter,
            ScanPlan plan,
            long limit,
            boolean kept,
            Control control,
            Resources resources) {
        this.control = control;
        this.version = version;
        this.scan = scan;
        this.reporter = reporter;
        this.plan = plan;
        this.limit = limit;
        this.resources = resources;
        batches = scan.batches(plan.files(), kept, resources);
    }

    @Override
    public StructType schema() {
        return scan.schema();
    }

    @Override
    public @Nullable Batch next() {
        if (ended) {
            return null;
        }
        if (closed) {
            throw new IllegalStateException("The scan was closed, or has failed.");
        }
        Batch batch;
        try {
            control.check();
            batch = limit == 0 ? null : batches.next();
            if (batch != null) {
                batch = Gather.range(batch, 0, (int) Math.min(batch.size(), limit - returned));
                returned += batch.size();
                control.reportRows("read rows", returned, progress());
            }
        } catch (RuntimeException | Error e) {
            reporter.report(returned, true);
            close();
            throw e;
        }
        if (batch == null || returned == limit) {
            ended = true;
            close();
        }
        return batch;
    }

    @Override
    public double progress() {
        return ended ? 1 : Math.max(batches.progress(), (double) returned / limit);
    }

    /** The counts of what has been read and skipped so far. */
    public ScanMetrics metrics() {
        ReadMetrics read = scan.metrics();
        return new ScanMetrics(new ScanMetrics.Counts(
                version,
                plan.partitions(),
                plan.allPartitions() - plan.partitions(),
                read.filesRead(),
                plan.allFiles() - read.filesRead(),
                read.rowGroupsRead(),
                read.rowGroupsSkipped(),
                read.pagesRead(),
                read.pagesSkipped(),
                read.rowsRead(),
                read.rowsSkipped(),
                returned,
                read.bytesRead(),
                Math.max(0, plan.allBytes() - read.bytesRead())));
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            reporter.report(returned, false);
            try (resources;
                    plan) {
                batches.close();
            }
        }
    }
}
