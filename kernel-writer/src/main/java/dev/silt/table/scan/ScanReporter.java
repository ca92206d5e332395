package dev.silt.table.scan;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.metrics.Reports;
import dev.silt.table.metrics.ScanReport;
import io.delta.kernel.types.StructType;
import org.jspecify.annotations.Nullable;

/** Times one run of a user's scan, and tells the context's listeners once how it ended. */
public final class ScanReporter {
    private final TableLog log;
    private final TableScan scan;
    private final long started = System.nanoTime();
    private boolean reported;

    public ScanReporter(TableLog log, TableScan scan) {
        this.log = log;
        this.scan = scan;
    }

    /** As {@link TableScan#plan(TableState)}. It reports only a failure. */
    public ScanPlan plan(TableState state) {
        try {
            return scan.plan(state);
        } catch (RuntimeException | Error e) {
            report(0, true);
            throw e;
        }
    }

    /** As {@link TableScan#count(TableState, Resources)}. */
    public long count(TableState state, Resources resources) {
        try {
            long rows = scan.count(state, resources);
            report(rows, false);
            return rows;
        } catch (RuntimeException | Error e) {
            report(0, true);
            throw e;
        }
    }

    /** As {@link TableScan#batches(TableState, Resources)}. */
    public BatchSource batches(TableState state, Resources resources) {
        if (!log.listeners().any()) {
            return scan.batches(state, resources);
        }
        try {
            return new Counted(scan.batches(state, resources));
        } catch (RuntimeException | Error e) {
            report(0, true);
            throw e;
        }
    }

    /** Sends the scan's report to the listeners. Calls after the first do nothing. */
    public void report(long rows, boolean failed) {
        if (reported || !log.listeners().any()) {
            return;
        }
        reported = true;
        long read = scan.metrics().filesRead();
        ScanReport report = new Reports.OfScan(
                log.storage().location(),
                failed,
                read,
                Math.max(0, scan.filesInTable() - read),
                scan.metrics().bytesRead(),
                rows,
                Reports.since(started));
        log.listeners().tell(listener -> listener.onScan(report));
    }

    private final class Counted implements BatchSource {
        private final BatchSource batches;
        private long rows;

        Counted(BatchSource batches) {
            this.batches = batches;
        }

        @Override
        public StructType schema() {
            return batches.schema();
        }

        @Override
        public @Nullable Batch next() {
            try {
                Batch batch = batches.next();
                rows += batch == null ? 0 : batch.size();
                return batch;
            } catch (RuntimeException | Error e) {
                report(rows, true);
                throw e;
            }
        }

        @Override
        public double progress() {
            return batches.progress();
        }

        @Override
        public void close() {
            report(rows, false);
            batches.close();
        }
    }
}
