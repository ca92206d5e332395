package dev.silt.table.commit;

import dev.silt.columnar.SiltException;
import dev.silt.table.log.TableState;
import org.jspecify.annotations.Nullable;

/**
 * A concurrent commit changed something that the operation depended on, and Silt could not resolve it by planning the
 * operation again. Nothing was committed. Unless the {@link #kind} is {@link Kind#TABLE_REPLACED}, read the table again
 * and repeat the operation.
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
        /** Changed the stored version of an application id, or the offset of a source. */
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

    /** Creates the exception for a table that was deleted, and perhaps created again, during a read or write. */
    public static ConflictException ofReplacement(String location) {
        return new ConflictException(Kind.TABLE_REPLACED, location, "it deleted or replaced the table", null);
    }

    /** What the other writer did. Use it to decide whether to run the operation again. */
    public Kind kind() {
        return kind;
    }

    /** The version on which to plan again, or null if no new plan can resolve the conflict. */
    @Nullable
    TableState latest() {
        return latest;
    }
}
