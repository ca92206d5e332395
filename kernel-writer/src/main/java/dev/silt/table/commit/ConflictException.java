package dev.silt.table.commit;

import dev.silt.columnar.Internal;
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

    /** Rows were to continue an application from a version at which it is not. */
    @Internal
    public static ConflictException ofApplication(String location, String what, TableState latest) {
        return new ConflictException(Kind.APPLICATION, location, what, latest, List.of());
    }

    /** The table is no longer the one that a long-lived writer opened. */
    @Internal
    public static ConflictException ofReplacement(String location, TableState latest) {
        return new ConflictException(Kind.TABLE_REPLACED, location, "it replaced the table", latest, List.of());
    }

    /** What the other writer did, from which to judge whether running the operation again makes sense. */
    public Kind kind() {
        return kind;
    }

    /** The version that the commit lost to, or null if the table is gone. */
    @Internal
    public @Nullable TableState latest() {
        return latest;
    }

    /** The version on which to plan again. Throws this exception if the table has none after {@code base}. */
    @Internal
    public TableState retryFrom(TableState base) {
        if (latest == null || kind == Kind.TABLE_REPLACED || latest.version() <= base.version()) {
            throw this;
        }
        return latest;
    }

    /** For a conflict over files, every commit after the operation's version up to {@link #latest}. Otherwise empty. */
    @Internal
    public List<LogEntry> winners() {
        return winners;
    }
}
