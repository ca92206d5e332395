package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.table.log.TableState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes and reads the errors of commits for the operations. */
@Internal
public final class CommitErrors {
    private CommitErrors() {}

    /** Rows were to continue an application from a version at which it is not. */
    public static ConflictException ofApplication(String location, String what, TableState latest) {
        return new ConflictException(ConflictException.Kind.APPLICATION, location, what, latest, List.of());
    }

    /** The table is no longer the one that a long-lived writer opened. */
    public static ConflictException ofReplacement(String location, TableState latest) {
        return new ConflictException(
                ConflictException.Kind.TABLE_REPLACED, location, "it replaced the table", latest, List.of());
    }

    public static @Nullable TableState latest(ConflictException conflict) {
        return conflict.latest();
    }

    public static TableState retryFrom(ConflictException conflict, TableState base) {
        return conflict.retryFrom(base);
    }

    /** The same failure for a later call. One object thrown twice would break a try-with-resources. */
    public static UnknownOutcomeException again(UnknownOutcomeException first) {
        return first.again();
    }
}
