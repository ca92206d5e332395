package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.model.TableMetadata;

/** The rules for a source's offset, which a table stores as the version of an application. */
@Internal
public final class SourceOffsets {
    private SourceOffsets() {}

    /** The conflict for a range of offsets that does not start at the source's stored offset. */
    public static ConflictException conflict(String location, String source, long stored, long from) {
        String what = "the source \"" + source + "\" is at offset " + stored + ", but these rows start at " + from;
        return new ConflictException(ConflictException.Kind.APPLICATION, location, what, null);
    }

    /** Refuses a table that lets application ids expire. */
    public static void requireLasting(TableMetadata metadata, String location) {
        if (metadata.properties().transactionRetention() != null) {
            throw new InvalidCallException(location
                    + " has delta.setTransactionRetentionDuration set, so it would forget the offset of a quiet source"
                    + " and store its rows again. Unset that property.");
        }
    }
}
