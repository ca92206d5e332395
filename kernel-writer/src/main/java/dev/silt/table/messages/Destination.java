package dev.silt.table.messages;

import dev.silt.table.DeltaTable;
import java.util.List;

/** What a {@link MessageFormat} may ask about the table that its rows go to. */
public interface Destination {
    /** The table, which may not exist yet. */
    DeltaTable table();

    /** The key columns of an upsert, or none for an append. */
    List<String> keys();

    /** Those of the keys that are not metadata columns, so that a tombstone's own key must supply them. */
    List<String> keyFields();

    /** Whether a field that the table lacks matters. If not, a format may save the work of decoding it. */
    boolean takes(String dottedName);

    /** Returns once all earlier messages have been stored or refused. */
    void flush();
}
