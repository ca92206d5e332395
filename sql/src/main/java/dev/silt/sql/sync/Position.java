package dev.silt.sql.sync;

import dev.silt.columnar.InvalidCallException;
import dev.silt.table.WriteBuilder;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.AppTransaction;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A sync's progress, as one version of the target stores it.
 *
 * <p>The target has two {@code txn} offsets, which commits advance by compare-and-set. One counts the sync's commits,
 * so that only one of two runs that start from the same state can commit. The other is the next source version to read.
 * It gets a new application id at each full copy, since an offset cannot decrease.
 *
 * @param target the target's state, or null if there is no table yet
 */
record Position(@Nullable TableState target) {
    static final String COPY_AGAIN = "To replace the target's rows with a new copy of the source, use copyAgain().";

    private static final String COMMITS = "silt.sync";
    private static final String SOURCE = "silt.sync.source";
    private static final String SOURCE_ID = "silt.sync.sourceId";
    private static final String OFFSET_NAME = "silt.sync.position";

    Map<String, String> properties() {
        return target == null ? Map.of() : target.metadata().configuration();
    }

    /** Whether the first copy has been made. */
    boolean isStarted() {
        return properties().containsKey(OFFSET_NAME);
    }

    long commits() {
        return offset(COMMITS);
    }

    /** The first version of the source that the target lacks. */
    long next() {
        return offset(offsetName());
    }

    /** Returns the step of the commit counter, which every commit of a sync must include. */
    OffsetRange oneMoreCommit() {
        return new OffsetRange(COMMITS, commits(), commits() + 1);
    }

    /** Returns the step of the source offset, for a commit that applies the source's versions through {@code last}. */
    OffsetRange upTo(long last) {
        return new OffsetRange(offsetName(), next(), last + 1);
    }

    /** Adds to a full copy the properties and offsets that record this version of the source as the position. */
    void startAt(TableState source, String location, WriteBuilder copy) {
        String name = COMMITS + ":" + UUID.randomUUID();
        copy.property(SOURCE, location)
                .property(SOURCE_ID, source.metadata().id())
                .property(OFFSET_NAME, name)
                .offsets(oneMoreCommit())
                .offsets(new OffsetRange(name, 0, source.version() + 1));
    }

    /** Throws unless the target was filled from this source, and its position is still valid there. */
    void requireSameSource(TableState source, String from, String to) {
        String problem = null;
        if (!source.metadata().id().equals(properties().get(SOURCE_ID))) {
            problem = from + " is not the table that " + to + " was filled from, which was at "
                    + properties().get(SOURCE) + ". It is another one, or was deleted and created anew.";
        } else if (next() == 0) {
            problem = to
                    + " has lost its position in the source, as happens under delta.setTransactionRetentionDuration.";
        } else if (next() > source.version() + 1) {
            problem = to + " has the rows of version " + (next() - 1) + " of " + from + ", whose latest is now "
                    + source.version() + ". The source has lost commits.";
        }
        if (problem != null) {
            throw new InvalidCallException(problem + " " + COPY_AGAIN);
        }
    }

    /**
     * Throws if the target was restored to an earlier version, which rolls back its rows but not its position. It
     * searches back to the sync's last commit but one, since the last may have been in progress during the restore.
     *
     * @param checked the version up to which there is known to be no such restore, or -1
     */
    void requireNotRestored(TableLog log, long checked) {
        int ofSync = 0;
        for (long version = Objects.requireNonNull(target).version(); version > checked && ofSync < 2; version--) {
            LogEntry commit = log.findEntry(version);
            if (commit == null) {
                return;
            } else if (commit.actions(AppTransaction.class).stream()
                    .anyMatch(offset -> offset.appId().equals(COMMITS))) {
                ofSync++;
            } else if ("RESTORE".equals(commit.info().operation())) {
                if (ofSync > 0 && log.at(version).appVersion(offsetName()).isEmpty()) {
                    // The sync's commit after the restore was a full copy, which replaced the restored rows.
                    return;
                }
                throw new InvalidCallException(log.storage().location()
                        + " was restored to an earlier version, which took back its rows but not its position. "
                        + COPY_AGAIN);
            }
        }
    }

    private String offsetName() {
        return properties().getOrDefault(OFFSET_NAME, "");
    }

    private long offset(String name) {
        return target == null ? 0 : target.appVersion(name).orElse(0);
    }
}
