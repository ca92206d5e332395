package dev.silt.table.commit;

import dev.silt.table.commit.ConflictException.Kind;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.RemovedFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.ColumnMapping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a commit still holds on top of a newer version than the one it was planned with. */
final class ConflictCheck {
    private final TableLog log;
    private final Commit commit;
    private final List<LogEntry> winners = new ArrayList<>();
    private final Set<String> pathsReliedOn = new HashSet<>();

    /** How many of the winners are known not to conflict. */
    private int cleared;

    ConflictCheck(TableLog log, Commit commit) {
        this.log = log;
        this.commit = commit;
    }

    /** Whether the version holds this commit's rows from an earlier try, by their application ids. */
    boolean isReplay(@Nullable TableState state) {
        if (state == null || commit.applications.isEmpty()) {
            return false;
        }
        return commit.applications.entrySet().stream()
                .allMatch(application -> !application.getValue().compares()
                        && state.hasReached(
                                application.getKey(), application.getValue().version()));
    }

    /** Throws on a conflict, and otherwise returns the metadata that the commit must still write, if any. */
    @Nullable
    TableMetadata check(@Nullable TableState state) {
        TableState base = commit.base;
        if (base == null) {
            if (state != null) {
                throw conflict(Kind.TABLE_CREATED, "it created the table", state);
            }
            checkApplications(null);
            return commit.metadata;
        }
        if (state == null || !state.metadata().id().equals(base.metadata().id())) {
            throw conflict(Kind.TABLE_REPLACED, "it deleted or replaced the table", state);
        }
        checkApplications(state);
        for (String domain : commit.domains.keySet()) {
            if (!Objects.equals(base.domains().get(domain), state.domains().get(domain))) {
                throw conflict(Kind.METADATA, "it changed the domain " + domain, state);
            }
        }
        if (addsDeletionVectors() && stoppedDeletionVectors(base, state)) {
            throw conflict(Kind.METADATA, "it turned deletion vectors off", state);
        }
        TableMetadata metadata = rebaseMetadata(base.metadata(), state);
        if (!commit.isBlindAppend() && state != base) {
            checkFiles(base, state);
        } else if (metadata != null
                && state.version() != base.version()
                && !SchemaFit.fits(base.metadata(), metadata)) {
            throw conflict(Kind.FILES_ADDED, "it may have added rows that do not fit the new schema", state);
        }
        return metadata;
    }

    /** Reads the commits that {@link #check} will need, so that no other thread has to wait for that. */
    void readAhead(@Nullable TableState state) {
        TableState base = commit.base;
        if (base != null
                && state != null
                && !commit.isBlindAppend()
                && state.metadata().id().equals(base.metadata().id())) {
            readWinners(base, state);
        }
    }

    /** Returns false if one has left the log. */
    private boolean readWinners(TableState base, TableState state) {
        for (long version = base.version() + winners.size() + 1; version <= state.version(); version++) {
            LogEntry entry = log.findEntry(version);
            if (entry == null) {
                return false;
            }
            winners.add(entry);
        }
        return true;
    }

    private void checkApplications(@Nullable TableState state) {
        commit.applications.forEach((appId, progress) -> {
            OptionalLong found = state == null ? OptionalLong.empty() : state.appVersion(appId);
            Long current = found.isPresent() ? found.getAsLong() : null;
            if (progress.compares()
                    ? !Objects.equals(current, progress.expected())
                    : state != null && state.hasReached(appId, progress.version())) {
                String version = current == null ? "has no version" : "is at version " + current;
                throw conflict(Kind.APPLICATION, "the application \"" + appId + "\" " + version, state);
            }
        });
    }

    private @Nullable TableMetadata rebaseMetadata(TableMetadata planned, TableState state) {
        TableMetadata current = state.metadata();
        TableMetadata wanted = commit.metadata == null ? planned : commit.metadata;
        if (current.equals(planned)) {
            return wanted.equals(planned) ? null : wanted;
        }
        boolean holds = commit.isBlindAppend()
                // An append that only adds columns has nothing left to change if the winner added them too.
                ? wanted.equals(planned) || (!commit.adds.isEmpty() && onlyAddsColumns(planned, wanted))
                : wanted.equals(planned)
                        && current.schemaJson().equals(planned.schemaJson())
                        && (!commit.dataChange || recordsRowsAlike(planned, current));
        if (!wanted.equals(current) && !(holds && SchemaFit.fits(wanted, current))) {
            throw conflict(Kind.METADATA, "it changed the schema, partitioning or properties", state);
        }
        return null;
    }

    private void checkFiles(TableState base, TableState state) {
        if (!readWinners(base, state) || state.version() < base.version() + winners.size() || !base.isInLog()) {
            throw logCleaned(base, state);
        }
        List<DataFile> added = new ArrayList<>();
        for (LogEntry winner : winners.subList(cleared, winners.size())) {
            for (Action action : winner.actions()) {
                if (action instanceof RemovedFile file) {
                    checkUntouched(file.key(), winner, state);
                } else if (action instanceof DataFile file) {
                    checkUntouched(file.key(), winner, state);
                    if (file.dataChange()) {
                        added.add(file);
                    }
                }
            }
        }
        if (!added.isEmpty() && commit.addedFilesMatter != null && commit.addedFilesMatter.test(added)) {
            String what = "rows added after version " + base.version() + " may match what this operation read";
            throw new ConflictException(Kind.FILES_ADDED, log.storage().location(), what, state, winners);
        }
        cleared = winners.size();
    }

    // By path alone: a file with a new deletion vector no longer has the rows that were read.
    private void checkUntouched(FileKey file, LogEntry winner, TableState state) {
        if (pathsReliedOn.isEmpty()) {
            Stream.of(commit.filesRead, commit.removes, commit.adds)
                    .flatMap(List::stream)
                    .forEach(relied -> pathsReliedOn.add(relied.key().path()));
        }
        if (pathsReliedOn.contains(file.path())) {
            String what = "version " + winner.version() + " removed or changed " + file.path();
            throw new ConflictException(Kind.FILES_REMOVED, log.storage().location(), what, state, winners);
        }
    }

    private ConflictException logCleaned(TableState base, TableState state) {
        return conflict(
                Kind.LOG_CLEANED, "version " + base.version() + ", which this operation read, has left the log", state);
    }

    private ConflictException conflict(Kind kind, String what, @Nullable TableState state) {
        return new ConflictException(kind, log.storage().location(), what, state, List.of());
    }

    private boolean addsDeletionVectors() {
        return commit.adds.stream().anyMatch(file -> file.deletionVector() != null);
    }

    private static boolean stoppedDeletionVectors(TableState base, TableState state) {
        return (base.metadata().properties().deletionVectors()
                        && !state.metadata().properties().deletionVectors())
                || (supportsDeletionVectors(base) && !supportsDeletionVectors(state));
    }

    private static boolean supportsDeletionVectors(TableState state) {
        return state.protocol().writerFeatures().contains("deletionVectors");
    }

    private static boolean onlyAddsColumns(TableMetadata planned, TableMetadata wanted) {
        return wanted.withProperty(ColumnMapping.MAX_ID, null)
                        .configuration()
                        .equals(planned.withProperty(ColumnMapping.MAX_ID, null).configuration())
                && SchemaFit.fits(planned, wanted);
    }

    private static boolean recordsRowsAlike(TableMetadata planned, TableMetadata current) {
        return planned.properties().changeDataFeed() == current.properties().changeDataFeed()
                && planned.properties().rowTracking() == current.properties().rowTracking();
    }
}
