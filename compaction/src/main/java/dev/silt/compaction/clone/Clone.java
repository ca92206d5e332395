package dev.silt.compaction.clone;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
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
 * Makes a table an independent copy of one version of another: its rows, schema, partitioning, clustering, properties and
 * stored offsets, but not its history. The two may be in different stores. Run again, it copies only the files that the
 * target lacks, and commits one more version there.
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

    /** Starts a clone. A target that may not exist yet comes from {@link DeltaTable#at}; its context does the work. */
    public static Clone of(DeltaTable source, DeltaTable target) {
        return new Clone(source, target);
    }

    /** Copies this version of the source in place of the latest. */
    public Clone version(long version) {
        snapshot = source.snapshotAt(version);
        return this;
    }

    /** Copies the version that was the latest at a time. */
    public Clone timestamp(Instant time) {
        snapshot = source.snapshotAt(time);
        return this;
    }

    /** Gives the copy a table property in place of the source's, such as a longer retention. Repeat it at each run. */
    public Clone property(String key, String value) {
        properties.put(key, value);
        return this;
    }

    /**
     * Allows a target that is another table, or a copy that has been changed since it was made. Its rows stay in its earlier
     * versions until a vacuum.
     */
    public Clone replace() {
        replace = true;
        return this;
    }

    /** Copies no row and no offset, as SQL's {@code CREATE TABLE LIKE} does. */
    public Clone definitionOnly() {
        definitionOnly = true;
        return this;
    }

    /**
     * Copies the files and commits. After a failure the target is as it was, and the next run uses the files copied so far.
     *
     * @throws InvalidCallException if the target has rows or a definition of its own, unless {@link #replace} was called
     * @throws DamagedTableException if a file of the source is missing or has the wrong size
     * @throws ConflictException if the target is deleted or made anew meanwhile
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
