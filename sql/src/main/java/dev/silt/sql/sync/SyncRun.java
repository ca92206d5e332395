package dev.silt.sql.sync;

import dev.silt.columnar.Errors;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.WriteBuilder;
import dev.silt.table.commit.Control;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.masks.MaskedConditions;
import dev.silt.table.masks.MaskedErrors;
import dev.silt.table.masks.Masking;
import dev.silt.table.schema.MaskedColumns;
import io.delta.kernel.types.StructType;
import java.io.FileNotFoundException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The main loop of a sync. It reads the target's {@link Position}, makes the next commit, and repeats until the target
 * has caught up.
 */
final class SyncRun {
    private final TableLog sourceLog;
    private final TableLog targetLog;
    private final DeltaTable target;
    private final Options options;
    private final Control control;
    private SyncResult total = new SyncResult(new SyncResult.Counts(-1, -1, 0, 0, 0, 0));
    private boolean copiesAgain;

    /**
     * Whether the target has had this run's keys. If they then differ the run fails, since two runs with different keys
     * would otherwise change them back and forth for ever.
     */
    private boolean keysConfirmed;

    /** The source's latest version when the run began. */
    private long goalVersion = -1;

    /** The target's version up to which this run has checked that there was no RESTORE. */
    private long checkedForRestore = -1;

    /** The version of the source whose rows this run last gave the target. It saves loading that version again. */
    private @Nullable TableState applied;

    /** What the user has asked for. A part of the definition that is null is taken from the target. */
    static final class Options {
        @Nullable
        List<String> keys;

        @Nullable
        String select;

        @Nullable
        String where;

        @Nullable
        RowFunction<?, ?> function;

        @Nullable
        Duration pollInterval;

        boolean copyAgain;
        Masking masking = new Masking(null);
        Consumer<SyncResult> listener = result -> {};
    }

    SyncRun(DeltaTable source, DeltaTable target, Options options, Control control) {
        this.control = control;
        this.sourceLog = Internals.log(source);
        this.targetLog = Internals.log(target);
        this.target = target;
        this.options = options;
        this.copiesAgain = options.copyAgain;
    }

    SyncResult run() {
        try {
            while (true) {
                if (!commitNext()) {
                    if (options.pollInterval == null) {
                        return total;
                    }
                    control.pause(options.pollInterval);
                }
            }
        } catch (CancellationException | StorageException e) {
            if (options.pollInterval != null && isCancelled()) {
                return total;
            }
            throw e instanceof CancellationException cancelled
                    ? control.explain(cancelled, "What it had committed stays, and the next run goes on from there.")
                    : e;
        }
    }

    /** Makes the next commit. Returns false if the target has caught up. */
    private boolean commitNext() {
        // The target is read first, so that its position is never ahead of the source's version.
        Position position = new Position(targetLog.findLatest());
        TableState source = sourceLog.latest();
        goalVersion = goalVersion < 0 ? source.version() : goalVersion;
        SyncResult made;
        try (Resources resources = Internals.resources(target.context(), control::isStopped)) {
            resources.workers().checkCancelled();
            made = commit(position, source, resources);
        } catch (SiltException e) {
            // If a competing run has committed, try again. Its commit fails this run's compare-and-set, or makes the
            // keys that both insert look like duplicates.
            if (isCancelled() || !hasMoved(position, e)) {
                throw MaskedErrors.hide(
                        e, position.target(), options.masking.asked().keySet());
            }
            return true;
        }
        if (made != null) {
            checkedForRestore += made.version() == checkedForRestore + 1 ? 1 : 0;
            total = total.plus(made);
            options.listener.accept(made);
        }
        return made != null;
    }

    private @Nullable SyncResult commit(Position position, TableState source, Resources resources) {
        Definition stored = Definition.of(position.properties());
        copiesAgain |= position.isStarted()
                && masksNewColumn(Objects.requireNonNull(position.target()).schema());
        Definition wanted = wanted(stored, position);
        requireKeysTellRowsApart(wanted, position.target());
        SyncCommit commit = new SyncCommit(sourceLog, target, position, wanted, options.function, resources, control);
        TableState existing = position.target();
        if (existing != null
                && existing.metadata().id().equals(source.metadata().id())) {
            throw new InvalidCallException("The source and the target are the same table, or one is a copy of the"
                    + " other's files. Sync into a new table.");
        }
        if (existing == null || !position.isStarted() || copiesAgain) {
            if (!copiesAgain && existing != null && existing.fileCount() > 0) {
                throw new InvalidCallException(target
                        + " has rows that no sync has written. Name a new or empty table. " + Position.COPY_AGAIN);
            }
            SyncResult copied = commit.copy(source);
            copiesAgain = false;
            checkedForRestore = copied.version();
            applied = source;
            return copied;
        }
        wanted.requireSameRowsAs(stored, target.location());
        position.requireSameSource(source, sourceLog.storage().location(), target.location());
        position.requireNotRestored(targetLog, checkedForRestore);
        checkedForRestore = existing.version();
        total = total.at(existing.version(), position.next() - 1);
        if (!keysConfirmed) {
            requireMasks(existing);
        }
        if (!wanted.keys().equals(stored.keys())) {
            if (keysConfirmed) {
                throw new InvalidCallException("Another run has changed the keys of " + target + " to " + stored.keys()
                        + ". Give all runs the same keys, or none.");
            }
            return commit.changeKeys(source);
        }
        keysConfirmed = true;
        if (position.next() > (options.pollInterval == null ? goalVersion : source.version())) {
            return null;
        }
        return apply(commit, position.next() - 1, source, resources);
    }

    private SyncResult apply(SyncCommit commit, long reached, TableState source, Resources resources) {
        try {
            SourceCommits commits;
            try {
                TableState before = applied != null
                                && applied.version() == reached
                                && applied.metadata()
                                        .id()
                                        .equals(source.metadata().id())
                        ? applied
                        : sourceLog.at(reached);
                commits = SourceCommits.after(sourceLog, before, source, resources);
                commit.requireApplicable(commits);
            } catch (InvalidCallException e) {
                throw Errors.endWith(e, Position.COPY_AGAIN);
            }
            SyncResult made = commit.apply(commits);
            applied = commits.after();
            return made;
        } catch (SiltException e) {
            throw e.getCause() instanceof NoSuchFileException || e.getCause() instanceof FileNotFoundException
                    ? Errors.endWith(e, "A vacuum of the source may have deleted it. " + Position.COPY_AGAIN)
                    : e;
        }
    }

    /**
     * Whether a mask is for a column that the target lacks. Its existing rows lack that column too, so a full copy is
     * needed.
     */
    private boolean masksNewColumn(StructType schema) {
        return options.masking.asked().keySet().stream()
                .anyMatch(column -> !MaskedColumns.allFields(schema).containsKey(Masking.path(column, schema)));
    }

    /**
     * Writes no rows, only to have the write check the masking key and that each mask is the one that the target
     * stores.
     */
    private void requireMasks(TableState existing) {
        if (!options.masking.asked().isEmpty() || MaskedColumns.any(existing.metadata())) {
            WriteBuilder nothing = target.write(List.of());
            options.masking.asked().forEach(nothing::mask);
            nothing.run();
        }
    }

    private static void requireKeysTellRowsApart(Definition wanted, @Nullable TableState existing) {
        for (String key : wanted.keys()) {
            wanted.masks()
                    .forEach((column, mask) -> MaskedConditions.requireKey(
                            ColumnPath.of(key), column.equalsIgnoreCase(key) ? mask : null));
            if (existing != null) {
                new MaskedConditions(existing.metadata()).requireKey(ColumnPath.of(key));
            }
        }
    }

    private Definition wanted(Definition stored, Position position) {
        if (stored.hasFunction() && options.function == null) {
            throw new InvalidCallException(target + " is filled by a Java function, which a table cannot store. Run the"
                    + " program that gives it to Sync.map.");
        }
        String select = Objects.requireNonNullElse(options.select, stored.select());
        Map<String, String> masks = options.masking.asked();
        TableState existing = position.target();
        boolean withholds = existing != null && options.function == null && MaskedColumns.any(existing.metadata());
        return new Definition(
                select,
                Objects.requireNonNullElse(options.where, stored.where()),
                Objects.requireNonNullElse(options.keys, stored.keys()),
                options.function != null,
                masks,
                withholds
                        ? new KnownColumns(
                                Objects.requireNonNull(existing).schema(),
                                masks.keySet(),
                                select,
                                copiesAgain || !position.isStarted())
                        : null);
    }

    private boolean hasMoved(Position before, SiltException failure) {
        try {
            return new Position(targetLog.findLatest()).commits() != before.commits();
        } catch (SiltException unreadable) {
            failure.addSuppressed(unreadable);
            return false;
        }
    }

    private boolean isCancelled() {
        return control.isStopped() || Thread.currentThread().isInterrupted();
    }
}
