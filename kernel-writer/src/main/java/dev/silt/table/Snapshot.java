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

/**
 * One version of a table, from {@link DeltaTable#snapshot} or {@link DeltaTable#snapshotAt(long)}. It is immutable and
 * thread-safe.
 */
public final class Snapshot {
    private final DeltaTable table;
    private final TableState state;
    private final boolean wasLatest;

    Snapshot(DeltaTable table, TableState state, boolean wasLatest) {
        this.table = table;
        this.state = state;
        this.wasLatest = wasLatest;
    }

    /** The version number. A table's first commit is version 0. */
    public long version() {
        return state.version();
    }

    /** The commit's timestamp: the earliest time for which time travel returns this version. */
    public Instant timestamp() {
        return state.timestamp();
    }

    /** The table's schema, including the partition columns. */
    public StructType schema() {
        return state.schema();
    }

    /** The partition columns in the order of their folders; none if the table is not partitioned. */
    public List<String> partitionColumns() {
        return state.metadata().partitionColumns();
    }

    /** The liquid clustering columns; none if the table is not clustered. */
    public List<String> clusteringColumns() {
        return Clustering.columns(state).stream().map(SqlText::path).toList();
    }

    /** The table properties that are set. Those left at their defaults are absent. */
    public Map<String, String> properties() {
        return state.metadata().configuration();
    }

    /** The live data files of this version, as their {@code add} actions. */
    public List<DataFile> files() {
        return state.files();
    }

    /**
     * The last version that an application committed with {@link CommitBuilder#transaction}, or a source's offset from
     * {@link CommitBuilder#offsets}. It is empty if the table does not know the id.
     */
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

    /**
     * Whether a log is that of this snapshot's table, perhaps reached by another path. The table id alone cannot tell,
     * because a copy of a table has the same id.
     */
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
