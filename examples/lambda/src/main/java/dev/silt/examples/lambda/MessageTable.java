package dev.silt.examples.lambda;

import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The table that the variable {@code TABLE} names. The store gets no request before the first invocation, so a SnapStart snapshot
 * holds no connection, no credentials and no version of the table.
 */
final class MessageTable {
    private final String location =
            Objects.requireNonNull(System.getenv("TABLE"), "Set TABLE to the table's location.");
    private @Nullable DeltaTable table;

    /** The table, which the first call creates if it is missing. */
    synchronized DeltaTable get() {
        if (table == null) {
            table = create(location);
        }
        return table;
    }

    /** Builds the store's client, and returns an empty table on local disk on which a handler can load its classes. */
    DeltaTable forRehearsal() {
        DeltaTable.at(location);
        try {
            return create(Files.createTempDirectory("rehearsal").toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static DeltaTable create(String location) {
        return DeltaTable.create(location, Message.class)
                .partitionBy("dt")
                .ifNotExists()
                .run();
    }
}
