package dev.silt.table.model;

import dev.silt.columnar.Internal;
import java.util.Locale;

/** What happened to a row of the change data feed. */
@Internal
public enum ChangeType {
    INSERT,
    DELETE,
    UPDATE_PREIMAGE,
    UPDATE_POSTIMAGE;

    /** The value of the column {@code _change_type}. */
    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}
