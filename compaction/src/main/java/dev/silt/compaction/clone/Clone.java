package dev.silt.compaction.clone;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.CommitBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.Snapshot;
import dev.silt.table.commit.ConflictException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A deep clone: makes the target an independent copy of one version of the source. It copies the rows, schema,
 * partitioning, clustering, properties and stored offsets, but not the history. The two tables may be in different
 * stores.
 *
 * <p>When it is run again, it copies only the files that the target lacks, and commits one more version there.
 */
public final class Clone extends CommitBuilder<Clone> {
    private final DeltaTable source;
    private final DeltaTable target;
    private final Map<String, String> properties = new LinkedHashMap<>();
    private @Nullable Snapshot snapshot;
    private boolean replace;
    private boolean definitionOnly;

    private Clone(DeltaTable source, DeltaTable target) {
        this.source = source;
        this.target = target;
    }

    /**
     * Starts a clone. Use {@link DeltaTable#at} for a target that may not exist yet. The copy uses the threads and
     * memory of the target's context.
     */
    public static Clone of(DeltaTable source, DeltaTable target) {
        return new Clone(source, target);
    }

    /**
     * Copies this version of the source. The default is the latest. It throws what {@link DeltaTable#snapshotAt(long)}
     * throws.
     */
    public Clone version(long version) {
        snapshot = source.snapshotAt(version);
        return this;
    }

    /**
     * Copies the version that was the latest at a time. It throws what {@link DeltaTable#snapshotAt(Instant)} throws.
     */
    public Clone timestamp(Instant time) {
        snapshot = source.snapshotAt(time);
        return this;
    }

    /**
     * Overrides one of the source's table properties in the copy, such as to give it a longer retention. Set it on
     * every run, since each run copies the source's properties again.
     */
    public Clone property(String key, String value) {
        properties.put(key, value);
        return this;
    }

    /**
     * Allows the clone to overwrite a target that is an unrelated table, or a copy that has been changed since it was
     * made. The overwritten rows stay in the target's earlier versions until a vacuum.
     */
    public Clone replace() {
        replace = true;
        return this;
    }

    /** Copies only the table's definition, without rows or offsets, as SQL's {@code CREATE TABLE LIKE} does. */
    public Clone definitionOnly() {
        definitionOnly = true;
        return this;
    }

    /**
     * Copies the files and commits. If another writer commits to the target first, the clone is planned again on that
     * version. After a failure the target is unchanged, and the next run reuses the files copied so far.
     *
     * @throws InvalidCallException if the target is the source, or if it has rows or a definition of its own and
     *     {@link #replace} was not called
     * @throws DamagedTableException if a file of the source is missing or has the wrong size
     * @throws ConflictException if the target is dropped or replaced meanwhile
     * @throws UnsupportedFeatureException if Silt cannot write a table with the source's features
     * @throws StorageException if either store fails
     */
    public CloneResult run() {
        return Internals.run(this, "clone", target, (transaction, resources) -> {
            if (source.location().equals(target.location())) {
                throw new InvalidCallException(source.location()
                        + " cannot be cloned onto itself. To go back to an earlier version, restore it.");
            }
            CloneOperation.Request request = new CloneOperation.Request(
                    Internals.state(snapshot == null ? source.snapshot() : snapshot),
                    Internals.log(source),
                    properties,
                    snapshot == null,
                    replace,
                    definitionOnly);
            return new CloneOperation(request, transaction, resources).run();
        });
    }
}
