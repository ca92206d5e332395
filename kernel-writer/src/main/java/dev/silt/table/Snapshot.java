package dev.silt.table;

import dev.silt.columnar.expression.SqlText;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.Clustering;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** One version of a table. It never changes, and is safe for many threads. */
public final class Snapshot {
    private final DeltaTable table;
    private final TableState state;
    private final boolean wasLatest;

    Snapshot(DeltaTable table, TableState state, boolean wasLatest) {
        this.table = table;
        this.state = state;
        this.wasLatest = wasLatest;
    }

    /** The number of the commit that made this version, from 0. */
    public long version() {
        return state.version();
    }

    /** The time from which time travel gives this version. */
    public Instant timestamp() {
        return state.timestamp();
    }

    /** All columns, the partition columns among them. */
    public StructType schema() {
        return state.schema();
    }

    /** The partition columns in the order of their folders; none if the table is not partitioned. */
    public List<String> partitionColumns() {
        return state.metadata().partitionColumns();
    }

    /** The columns by which compaction clusters the table, if any. */
    public List<String> clusteringColumns() {
        return Clustering.columns(state).stream().map(SqlText::path).toList();
    }

    /** The properties that are set, without defaults. */
    public Map<String, String> properties() {
        return state.metadata().configuration();
    }

    /** The data files that hold this version's rows. */
    public List<DataFile> files() {
        return state.files();
    }

    /** The last version that an application gave to {@link CommitBuilder#transaction}, or the offset of a source. */
    public OptionalLong applicationVersion(String applicationId) {
        return state.appVersion(applicationId);
    }

    /** Starts to read this version's rows. */
    public Scan scan() {
        return new Scan(this);
    }

    DeltaTable table() {
        return table;
    }

    /** Whether it was asked for as the latest version, and not by its number or time. */
    boolean wasLatest() {
        return wasLatest;
    }

    /** Whether a log is this snapshot's table's, perhaps under another name. A copy has the same id, but other files. */
    boolean belongsTo(TableLog log) {
        Storage own = table.log().storage();
        if (own.location().equals(log.storage().location())) {
            return true;
        }
        TableState other = log.findLatest();
        return other != null && other.metadata().id().equals(state.metadata().id()) && state.isSameCommitIn(log);
    }

    TableState state() {
        return state;
    }
}
