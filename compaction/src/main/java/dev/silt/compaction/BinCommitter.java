package dev.silt.compaction;

import dev.silt.columnar.expression.Expressions;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.compaction.rewrite.Rewritten;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitResult;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.SchemaFit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.commit.TransactionOptions;
import dev.silt.table.log.FileKeySet;
import dev.silt.table.log.FileSink;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.Json;
import dev.silt.table.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Commits rewritten bins with {@code dataChange=false}. If another writer has changed a bin's input files, that bin is
 * dropped and the others are still committed.
 */
final class BinCommitter {
    /** Finished bins are costly to redo, so their commit gets a few attempts even after a cancellation or time-out. */
    private static final int ATTEMPTS_DESPITE_CANCELLATION = 3;

    private final TableLog log;
    private final Plan plan;
    private final long startedAt;
    private final Control control;
    private final OptimizeTotals totals = new OptimizeTotals();
    private TableState base;
    private long version;

    /** The newest snapshot that no other writer has committed to since the plan. Bins need no check against it. */
    private TableState lastUncontested;

    BinCommitter(TableLog log, Plan plan, long startedAt, Control control) {
        this.control = control;
        this.log = log;
        this.startedAt = startedAt;
        this.plan = plan;
        this.base = plan.state();
        this.lastUncontested = base;
        this.version = base.version();
    }

    /**
     * Commits the bins that are still valid, and returns their new files. The new files of the other bins are deleted,
     * unless the commit's outcome is unknown.
     */
    List<DataFile> commit(List<Rewritten> finished) {
        return commit(finished, added(finished));
    }

    /**
     * As {@link #commit(List)}, but deletes no file, since an earlier attempt of a distributed run may have committed
     * it or a later attempt may need it.
     */
    List<DataFile> commitShared(List<Rewritten> finished) {
        return commit(finished, List.of());
    }

    private List<DataFile> commit(List<Rewritten> finished, List<DataFile> owned) {
        if (finished.isEmpty()) {
            return List.of();
        }
        List<Rewritten> bins = new ArrayList<>(finished);
        try (Transaction transaction = new Transaction(
                log, control, new TransactionOptions().attemptsDespiteCancellation(ATTEMPTS_DESPITE_CANCELLATION))) {
            transaction.staged().add(owned);
            CommitResult result = transaction.commit(base, snapshot -> {
                keepValid(bins, snapshot);
                return bins.isEmpty() ? null : commitOf(bins, snapshot);
            });
            if (result.committed() && result.version() == lastUncontested.version() + 1) {
                lastUncontested = result.state();
            }
            base = result.state();
            if (result.committed()) {
                version = base.version();
                totals.commit(bins);
            }
            return added(bins);
        }
    }

    OptimizeResult result(boolean finished) {
        return totals.result(version, finished);
    }

    /**
     * Drops the bins whose input files are no longer live in the snapshot, or all of them if the schema no longer fits.
     * The transaction's conflict check covers only versions after its base, so earlier ones are checked here.
     */
    private void keepValid(List<Rewritten> bins, TableState snapshot) {
        if (snapshot == lastUncontested) {
            return;
        }
        Set<FileKey> live =
                SchemaFit.fits(plan.state().metadata(), snapshot.metadata()) ? liveAmong(bins, snapshot) : Set.of();
        List<Rewritten> valid = new ArrayList<>();
        List<Rewritten> committedBefore = new ArrayList<>();
        for (Rewritten done : bins) {
            if (done.bin().files().stream().allMatch(file -> live.contains(file.key()))) {
                valid.add(done);
            } else if (done.files().stream().anyMatch(file -> live.contains(file.key()))) {
                // The bin's new files are live, so an earlier attempt of this run committed it, for example before a
                // Flink task restarted.
                committedBefore.add(done);
            } else {
                totals.lose(1);
            }
        }
        if (!committedBefore.isEmpty()) {
            totals.commit(committedBefore);
            version = snapshot.version();
        }
        bins.clear();
        bins.addAll(valid);
    }

    /** Returns the keys of the bins' input and output files that are live in the snapshot. */
    private static Set<FileKey> liveAmong(List<Rewritten> bins, TableState snapshot) {
        FileKeySet wanted = new FileKeySet();
        Set<Map<String, @Nullable String>> partitions = new HashSet<>();
        for (Rewritten done : bins) {
            Stream.concat(done.bin().files().stream(), done.files().stream()).forEach(file -> {
                wanted.add(file.key());
                partitions.add(file.partitionValues());
            });
        }
        Set<FileKey> live = new HashSet<>();
        snapshot.read(FileSink.of(
                partitions::contains,
                live::clear,
                files -> files.stream()
                        .map(DataFile::key)
                        .filter(wanted::contains)
                        .forEach(live::add)));
        return live;
    }

    private Commit commitOf(List<Rewritten> bins, TableState snapshot) {
        List<String> predicates =
                plan.filter().equals(Expressions.TRUE) ? List.of() : List.of(Sql.textWithoutParameters(plan.filter()));
        Commit commit = Commit.on(snapshot, "OPTIMIZE")
                .dataChange(false)
                .stagedSince(startedAt)
                .keepsRowIds(plan.state().metadata().properties().rowTracking())
                .add(added(bins))
                .parameter("predicate", Json.write(predicates));
        bins.forEach(done -> commit.remove(done.bin().files()));
        new TreeMap<>(plan.layout().parameters()).forEach(commit::parameter);
        OptimizeTotals own = new OptimizeTotals();
        own.commit(bins);
        return own.describe(commit);
    }

    private static List<DataFile> added(List<Rewritten> bins) {
        return bins.stream().flatMap(done -> done.files().stream()).toList();
    }
}
