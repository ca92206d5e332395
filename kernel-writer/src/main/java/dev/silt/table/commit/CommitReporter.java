package dev.silt.table.commit;

import dev.silt.table.log.TableLog;
import dev.silt.table.metrics.CommitReport;
import dev.silt.table.metrics.CommitReport.Outcome;
import dev.silt.table.metrics.Reports;
import dev.silt.table.model.DataFile;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects the metrics of one transaction, and reports its commit's outcome to the context's listeners. */
final class CommitReporter {
    private final TableLog log;
    private final long started = System.nanoTime();
    /** The last plan, until the transaction has a result or an unknown outcome. */
    private @Nullable Commit open;

    private int conflicts;

    CommitReporter(TableLog log) {
        this.log = log;
    }

    void proposing(Commit commit) {
        open = commit;
    }

    void conflicted() {
        conflicts++;
    }

    void committed(Commit commit, CommitResult result) {
        report(commit, Outcome.COMMITTED, result.version(), result.attempts());
    }

    /** The transaction has a result, so its last plan has not failed. */
    void ended() {
        open = null;
    }

    void unknown(int attempts) {
        report(Objects.requireNonNull(open), Outcome.UNKNOWN, -1, attempts);
    }

    /** Called when the transaction closes. A plan that is still open then has failed. */
    void closed(int attempts) {
        if (open != null) {
            report(open, Outcome.FAILED, -1, attempts);
        }
    }

    private void report(Commit commit, Outcome outcome, long version, int attempts) {
        open = null;
        if (!log.listeners().any()) {
            return;
        }
        boolean stored = outcome == Outcome.COMMITTED;
        List<DataFile> added = stored ? commit.adds : List.of();
        List<DataFile> removed = stored ? commit.removes : List.of();
        CommitReport report = new Reports.OfCommit(
                log.storage().location(),
                commit.operation,
                outcome,
                version,
                attempts,
                conflicts,
                added.size(),
                DataFile.totalSize(added),
                removed.size(),
                DataFile.totalSize(removed),
                stored ? Long.parseLong(commit.metrics.getOrDefault("numOutputRows", "0")) : 0,
                Reports.since(started));
        log.listeners().tell(listener -> listener.onCommit(report));
    }
}
