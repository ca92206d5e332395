package dev.silt.table.commit;

import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.IdentityColumns;
import java.util.ArrayList;
import java.util.List;

/**
 * Detects whether an identity column's high-water mark has been reset since a writer reserved ids. The latest version
 * alone cannot tell, because Spark may have replaced the table and then generated ids past the old mark. So this reads
 * each of the other writers' commits, once.
 */
final class HighWaterMarkWatcher {
    private final TableLog log;
    private final List<IdentityColumn> marks = new ArrayList<>();
    private long version;
    private boolean wentBack;

    HighWaterMarkWatcher(TableLog log) {
        this.log = log;
    }

    /** Notes the writer's own reservation. */
    void reserved(TableState reservation) {
        readUpTo(reservation.version() - 1);
        version = reservation.version();
        marks.clear();
        marks.addAll(IdentityColumns.of(reservation.metadata()));
    }

    /** Whether a mark has gone back in any version that this process has loaded. */
    boolean hasGoneBack() {
        TableState loaded = log.recent();
        if (loaded != null) {
            readUpTo(loaded.version());
        }
        return wentBack;
    }

    private void readUpTo(long last) {
        for (; !marks.isEmpty() && !wentBack && version < last; version++) {
            LogEntry entry = log.findEntry(version + 1);
            if (entry != null) {
                entry.actions(TableMetadata.class).forEach(this::note);
            }
        }
    }

    private void note(TableMetadata changed) {
        List<IdentityColumn> later = IdentityColumns.of(changed);
        for (IdentityColumn earlier : marks) {
            IdentityColumn column = IdentityColumns.find(earlier, later);
            wentBack |= column == null || column.idsUpTo(earlier) > 0;
        }
        marks.clear();
        marks.addAll(later);
    }
}
