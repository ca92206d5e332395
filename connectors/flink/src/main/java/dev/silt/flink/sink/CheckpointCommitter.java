package dev.silt.flink.sink;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.commit.BackgroundUpkeep;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.CommitResult;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.IdentityValues;
import dev.silt.table.commit.MissingFiles;
import dev.silt.table.commit.SchemaFit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.commit.UncommittedFiles;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.scan.TableScan;
import dev.silt.table.schema.FittedSource;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.IdentityColumns;
import dev.silt.table.schema.MaskedColumns;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes one Delta commit for each completed Flink checkpoint that has files. Each is a compare-and-set of the sink's
 * application version, so a checkpoint is committed exactly once.
 *
 * <p>An application version is a sequence number followed by a random suffix of nine digits. The suffix keeps two jobs
 * that were restored from one savepoint from mistaking each other's commits for their own. This class never deletes a
 * writer's file, since an earlier attempt may have committed it.
 */
final class CheckpointCommitter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointCommitter.class);
    private static final long SUFFIX_RANGE = 1_000_000_000;
    private static final long NO_CHECKPOINT = -1;

    private final TableLog log;
    private final Refusals refusals;
    private final BackgroundUpkeep upkeep;
    /**
     * The suffix of the commit at the end of input, which no checkpoint records. It is odd, and all other suffixes are
     * even.
     */
    private final long endSuffix;

    private final List<Staged> received = new ArrayList<>();
    private Ledger ledger;
    private long lastRestored = Ledger.NONE;

    /** {@code run} is the same for all attempts of one job, and differs for any other. */
    CheckpointCommitter(TableLog log, String name, UUID run) {
        this.log = log;
        this.refusals = new Refusals(name, log.storage().location());
        this.endSuffix = Math.floorMod(run.getLeastSignificantBits(), SUFFIX_RANGE) | 1;
        this.ledger =
                new Ledger("flink/" + name + "/" + run, log.latest().metadata().id(), Ledger.NONE, List.of());
        this.upkeep = new BackgroundUpkeep(log);
    }

    /** Continues from a checkpoint, and commits those of its files that the table does not have. */
    void restore(Ledger restored) {
        ledger = restored;
        lastRestored = restored.lastVersion();
        commitUpTo(Long.MAX_VALUE, log.latest());
    }

    void add(Staged files) {
        received.add(files);
    }

    /** Assigns the files received so far to a checkpoint, and returns the state to store in it. */
    Ledger seal(long checkpointId) {
        seal(checkpointId, 2 * ThreadLocalRandom.current().nextLong(SUFFIX_RANGE / 2));
        return ledger;
    }

    /** Commits the files of a completed checkpoint, after those of earlier ones that were aborted or not reported. */
    void commitUpTo(long checkpointId) {
        if (isDue(checkpointId)) {
            commitUpTo(checkpointId, log.latest());
        }
    }

    /** Commits all files at once, for a job that takes no last checkpoint. A later attempt of the job adds nothing. */
    void commitAtEnd() {
        ledger.pending().forEach(pending -> received.addAll(pending.staged()));
        ledger = new Ledger(ledger.appId(), ledger.tableId(), ledger.committed(), List.of());
        seal(NO_CHECKPOINT, endSuffix);
        commitUpTo(NO_CHECKPOINT);
    }

    /** Waits for the table's checkpoints and auto-compaction, which run beside the commits. */
    @Override
    public void close() {
        upkeep.close();
    }

    private void seal(long checkpointId, long suffix) {
        if (!received.isEmpty()) {
            long version = (ledger.lastVersion() / SUFFIX_RANGE + 1) * SUFFIX_RANGE + suffix;
            ledger = ledger.with(new Ledger.Pending(version, checkpointId, Staged.joined(received)));
            received.clear();
        }
    }

    private boolean isDue(long checkpointId) {
        return !ledger.pending().isEmpty() && ledger.pending().get(0).checkpointId() <= checkpointId;
    }

    private void commitUpTo(long checkpointId, TableState latest) {
        TableState base = latest;
        for (catchUp(base); isDue(checkpointId); catchUp(base)) {
            base = commit(ledger.pending().get(0), base);
        }
    }

    /**
     * Drops the pending checkpoints that the table's application version shows to be committed. It does not look for
     * their files, which may have been compacted and vacuumed since.
     */
    private void catchUp(TableState table) {
        if (!table.metadata().id().equals(ledger.tableId())) {
            throw refusals.replaced();
        }
        OptionalLong found = table.appVersion(ledger.appId());
        if (found.isEmpty()) {
            requireUncommitted(table.metadata().properties().transactionRetention());
        } else if (found.getAsLong() % SUFFIX_RANGE == endSuffix) {
            ledger = new Ledger(ledger.appId(), ledger.tableId(), found.getAsLong(), List.of());
        } else if (ledger.knows(found.getAsLong())) {
            ledger = ledger.at(found.getAsLong());
        } else {
            throw refusals.diverged(ledger, Long.toString(found.getAsLong()));
        }
    }

    /**
     * Handles a table without the sink's application version. Either the sink has never committed, or its {@code txn}
     * action has expired. Throws if it cannot rule out that restored files are already committed.
     */
    private void requireUncommitted(@Nullable Duration retention) {
        if (retention == null) {
            if (ledger.committed() != Ledger.NONE) {
                throw refusals.diverged(ledger, "none");
            }
            return;
        }
        for (Ledger.Pending pending : ledger.pending()) {
            if (isRestored(pending)
                    && Staged.since(pending.staged()) <= log.clock().millis() - retention.toMillis()) {
                throw refusals.expired(pending);
            }
        }
    }

    private boolean isRestored(Ledger.Pending pending) {
        return pending.version() <= lastRestored;
    }

    /**
     * Commits one checkpoint's files unless another attempt of the job has done so, and returns a snapshot that has
     * them.
     */
    private TableState commit(Ledger.Pending pending, TableState base) {
        try (Transaction transaction = new Transaction(log)) {
            CommitResult result = transaction.commit(base, snapshot -> {
                catchUp(snapshot);
                return ledger.pending().contains(pending) ? plan(pending, snapshot, transaction.staged()) : null;
            });
            if (result.committed()) {
                ledger = ledger.at(pending.version());
                LOG.info(
                        "Committed checkpoint {} as version {} of {}.",
                        pending.checkpointId(),
                        result.version(),
                        log.storage().location());
            }
            return result.state();
        }
    }

    private Commit plan(Ledger.Pending pending, TableState base, UncommittedFiles refitted) {
        if (isRestored(pending)) {
            List<String> missing =
                    MissingFiles.among(MissingFiles.pathsOf(Staged.files(pending.staged())), log.storage());
            if (!missing.isEmpty()) {
                throw refusals.missing(pending, missing);
            }
        }

        Commit commit = Commit.on(base, "STREAMING UPDATE");
        List<DataFile> files = new ArrayList<>();
        for (Staged staged : pending.staged()) {
            // Only GENERATED ALWAYS columns are sure to have reserved their ids. Rows may supply the values of other
            // identity columns, which the high-water marks need not cover yet.
            List<IdentityColumn> reserved = generatedAlways(staged.metadata());
            if (SchemaFit.fits(staged.metadata(), base.metadata())
                    && IdentityColumns.haveReached(base.metadata(), reserved)) {
                commit.ids(
                        IdentityColumns.of(staged.metadata()), latest -> IdentityColumns.haveReached(latest, reserved));
                files.addAll(staged.files());
            } else {
                files.addAll(refitted.add(refit(staged, base.metadata(), commit)));
            }
        }
        return describe(pending, files, commit);
    }

    private static List<IdentityColumn> generatedAlways(TableMetadata table) {
        return IdentityColumns.of(table).stream()
                .filter(column -> !column.allowsExplicitInsert())
                .toList();
    }

    private Commit describe(Ledger.Pending pending, List<DataFile> files, Commit commit) {
        return commit.add(files)
                .setApplication(ledger.appId(), pending.version())
                .stagedSince(Staged.since(pending.staged()))
                .upkeep(upkeep)
                .parameter("outputMode", "Append")
                .parameter("queryId", ledger.appId())
                .parameter("epochId", Long.toString(pending.checkpointId()))
                .metric("numAddedFiles", files.size())
                .metric(
                        "numOutputRows",
                        files.stream()
                                .mapToLong(file -> new LogStatistics(file).rows())
                                .sum())
                .metric("numOutputBytes", DataFile.totalSize(files));
    }

    /**
     * Rewrites files that no longer fit the table's metadata. The source will not send their rows again, so they are
     * read back from the files.
     */
    private List<DataFile> refit(Staged staged, TableMetadata current, Commit commit) {
        List<ColumnPath> kept = IdentityColumns.otherColumns(staged.metadata(), generatedAlways(current));
        IdentityValues ids = new IdentityValues(log, Control.NONE, current, current);
        MaskedColumns.refuse(current, "Flink's sink", log.storage().location());
        try (Resources resources = log.resources().get();
                BatchSource rows = new TableScan(staged.metadata(), log.storage(), kept, Expressions.TRUE)
                        .batches(staged.files(), resources)) {
            List<DataFile> files = TableWriter.write(
                    ids.numbered(new FittedSource(rows, current)), WriteSpec.of(current), log.storage(), resources);
            ids.addTo(commit);
            return files;
        } catch (BadInputException | InvalidCallException e) {
            throw refusals.unfit(e);
        }
    }
}
