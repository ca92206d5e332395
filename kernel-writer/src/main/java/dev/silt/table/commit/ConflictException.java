package dev.silt.table.commit;

import dev.silt.columnar.SiltException;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Another writer changed what an operation relied on. Nothing was committed, and no file was deleted: the operation can
 * plan again from the latest version and keep the files that it has written.
 */
public final class ConflictException extends SiltException {
    private static final long serialVersionUID = 1L;

    /** What the other writer did. */
    public enum Kind {
        /** Created the table first. */
        TABLE_CREATED,
        /** Deleted the table, or put another in its place. */
        TABLE_REPLACED,
        /** Changed the schema, partitioning, properties or a domain in a way that the commit does not fit. */
        METADATA,
        /** Moved the version of an application id. */
        APPLICATION,
        /** Removed or changed a file that the operation read or removes. */
        FILES_REMOVED,
        /** Added rows that the operation should have read. */
        FILES_ADDED,
        /** Cleaned up the log, so that the commits since the operation started cannot be checked. */
        LOG_CLEANED
    }

    private final Kind kind;
    private final transient @Nullable TableState latest;
    private final transient List<LogEntry> winners;

    ConflictException(Kind kind, String location, String what, @Nullable TableState latest, List<LogEntry> winners) {
        super("Another writer changed " + location + " first: " + what + ". Nothing was committed.");
        this.kind = kind;
        this.latest = latest;
        this.winners = List.copyOf(winners);
    }

    /** What the other writer did, from which to judge whether running the operation again makes sense. */
    public Kind kind() {
        return kind;
    }

    /** The version that the commit lost to, or null if the table is gone. */
    @Nullable
    TableState latest() {
        return latest;
    }

    /** The version on which to plan again. Throws this exception if the table has none after {@code base}. */
    TableState retryFrom(TableState base) {
        if (latest == null || kind == Kind.TABLE_REPLACED || latest.version() <= base.version()) {
            throw this;
        }
        return latest;
    }

    /** For a conflict over files, every commit after the operation's version up to {@link #latest}. Otherwise empty. */
    List<LogEntry> winners() {
        return winners;
    }
}
