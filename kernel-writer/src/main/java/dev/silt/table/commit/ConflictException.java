package dev.silt.table.commit;

import dev.silt.columnar.SiltException;
import dev.silt.table.log.TableState;
import org.jspecify.annotations.Nullable;

/**
 * Another writer changed what an operation relied on, and Silt could not resolve that by planning again. Nothing was
 * committed. Unless the {@link #kind} is {@link Kind#TABLE_REPLACED}, read the table again and repeat the operation.
 */
public final class ConflictException extends SiltException {
    private static final long serialVersionUID = 1L;

    /** What the other writer did. */
    public enum Kind {
        /** Created the table first. */
        TABLE_CREATED,
        /** Deleted the table, or put another in its place. */
        TABLE_REPLACED,
        /** Changed the schema, partitioning, properties, protocol or a domain in a way that the commit does not fit. */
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

    ConflictException(Kind kind, String location, String what, @Nullable TableState latest) {
        super("Another writer changed " + location + " first: " + what + ". Nothing was committed.");
        this.kind = kind;
        this.latest = latest;
    }

    /** The conflict of a reader or writer whose table was deleted, and perhaps made anew, while it was at work. */
    public static ConflictException ofReplacement(String location) {
        return new ConflictException(Kind.TABLE_REPLACED, location, "it deleted or replaced the table", null);
    }

    /** What the other writer did, from which to judge whether running the operation again makes sense. */
    public Kind kind() {
        return kind;
    }

    /** The version on which to plan again, or null if no new plan can resolve the conflict. */
    @Nullable
    TableState latest() {
        return latest;
    }
}
