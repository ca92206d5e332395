package dev.silt.flink.sink;

import java.util.List;
import java.util.stream.Stream;

/**
 * The committer's checkpointed state. The table's version of the sink's application id must be {@code committed} or one
 * of the pending versions. Any other version means that the state is out of date, or that another job has committed.
 *
 * @param committed the last application version that is known to be in the table, or {@link #NONE}
 * @param pending the checkpoints that wait for their commit, oldest first
 */
record Ledger(String appId, String tableId, long committed, List<Pending> pending) {
    static final long NONE = 0;

    /** The files of one checkpoint, and the version that their commit gives the application. */
    record Pending(long version, long checkpointId, List<Staged> staged) {}

    Ledger {
        pending = List.copyOf(pending);
    }

    long lastVersion() {
        return pending.isEmpty() ? committed : pending.get(pending.size() - 1).version();
    }

    Ledger with(Pending next) {
        return new Ledger(
                appId,
                tableId,
                committed,
                Stream.concat(pending.stream(), Stream.of(next)).toList());
    }

    /** This ledger once the table has reached a version. */
    Ledger at(long version) {
        return new Ledger(
                appId,
                tableId,
                version,
                pending.stream().filter(later -> later.version() > version).toList());
    }

    boolean knows(long version) {
        return version == committed || pending.stream().anyMatch(one -> one.version() == version);
    }
}
