package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.log.TableState;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.TableMetadata;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an operation wants to change, and what it read to decide that. Fill it in and hand it to {@link Committer}. */
@Internal
public final class Commit {
    final @Nullable TableState base;
    final String operation;
    final Map<String, String> parameters = new LinkedHashMap<>();
    final Map<String, String> metrics = new LinkedHashMap<>();
    final List<DataFile> adds = new ArrayList<>();
    final List<DataFile> removes = new ArrayList<>();
    final List<ChangeFile> changeFiles = new ArrayList<>();
    final Map<String, DomainMetadata> domains = new LinkedHashMap<>();
    final Map<String, Progress> applications = new LinkedHashMap<>();
    final Set<String> features = new TreeSet<>();
    final List<DataFile> filesRead = new ArrayList<>();

    @Nullable
    Predicate<List<DataFile>> addedFilesMatter;

    @Nullable
    TableMetadata metadata;

    @Nullable
    BackgroundUpkeep upkeep;

    boolean dataChange = true;
    boolean copiesNoRows;
    boolean keepsRowIds;
    long stagedSince = Long.MAX_VALUE;

    /** The version that an application reaches, and for compare-and-set the one that it must be at. */
    record Progress(
            long version, boolean compares, @Nullable Long expected) {}

    private Commit(@Nullable TableState base, String operation) {
        this.base = base;
        this.operation = operation;
    }

    /**
     * A change to a table.
     *
     * @param base the version that the operation planned with
     * @param operation Spark's name for it, such as WRITE, MERGE or OPTIMIZE
     */
    public static Commit on(TableState base, String operation) {
        return new Commit(base, operation);
    }

    /** Version 0 of a new table. Its protocol follows from the metadata. */
    public static Commit create(TableMetadata metadata, String operation) {
        return new Commit(null, operation).metadata(metadata);
    }

    /** Adds files that are already durable. */
    public Commit add(Collection<DataFile> files) {
        adds.addAll(files);
        return this;
    }

    /**
     * From when vacuum has had no reason to keep the files that the commit adds. Once half of the table's retention has
     * passed since then, the commit is refused unless they are all still there.
     */
    public Commit stagedSince(long millis) {
        stagedSince = Math.min(stagedSince, millis);
        return this;
    }

    /** Removes files that are live in the base version. They count as read. */
    public Commit remove(Collection<DataFile> files) {
        removes.addAll(files);
        return this;
    }

    public Commit changeFiles(Collection<ChangeFile> files) {
        changeFiles.addAll(files);
        return this;
    }

    /** Says that the commit copies and updates no row, so that its files and deletion vectors alone tell what changed. */
    public Commit copiesNoRows() {
        copiesNoRows = true;
        return this;
    }

    /** Whether the rows that the commit copies or updates were written with their row ids. */
    public Commit keepsRowIds(boolean kept) {
        keepsRowIds = kept;
        return this;
    }

    /** False if the commit only moves rows between files, as compaction does. */
    public Commit dataChange(boolean changesData) {
        dataChange = changesData;
        return this;
    }

    /** Replaces the metadata. The protocol is raised as far as it needs. */
    public Commit metadata(TableMetadata newMetadata) {
        metadata = newMetadata;
        return this;
    }

    /** Raises the protocol to support a table feature that the metadata does not call for by itself. */
    public Commit feature(String name) {
        features.add(name);
        return this;
    }

    public Commit domain(DomainMetadata domain) {
        domains.put(domain.domain(), domain);
        return feature("domainMetadata");
    }

    /** Makes the commit idempotent: it is skipped if the application has reached this version already. */
    public Commit transaction(String appId, long version) {
        return progress(appId, new Progress(version, false, null));
    }

    /** Sets an application's version, and conflicts unless it is {@code expected} now (null: it has none). */
    public Commit compareAndSet(String appId, @Nullable Long expected, long version) {
        return progress(appId, new Progress(version, true, expected));
    }

    public boolean movesApplications() {
        return !applications.isEmpty();
    }

    /** Files whose rows the operation relied on. It conflicts with a commit that removes or changes one. */
    public Commit read(Collection<DataFile> files) {
        filesRead.addAll(files);
        return this;
    }

    /** Conflicts with any commit that changes the rows of this version, or adds to them. */
    public Commit readAll(TableState version) {
        return read(version.files()).conflictIfAdded(added -> !added.isEmpty());
    }

    /** Conflicts if the test holds for the files with new rows that other commits have added since the base. */
    public Commit conflictIfAdded(Predicate<List<DataFile>> test) {
        addedFilesMatter = test;
        return this;
    }

    /** Leaves the checkpoint and the hooks to another thread, so that the commit returns as soon as it is durable. */
    public Commit upkeep(BackgroundUpkeep background) {
        upkeep = background;
        return this;
    }

    public Commit parameter(String name, String value) {
        parameters.put(name, value);
        return this;
    }

    public Commit metric(String name, long value) {
        metrics.put(name, Long.toString(value));
        return this;
    }

    /** Whether the commit holds whatever rows the table has: it read no file and removes none. */
    boolean isBlindAppend() {
        return removes.isEmpty() && filesRead.isEmpty() && addedFilesMatter == null && changeFiles.isEmpty();
    }

    private Commit progress(String appId, Progress progress) {
        if (applications.putIfAbsent(appId, progress) != null) {
            throw new InvalidCallException("The application id \"" + appId + "\" is given twice for one commit.");
        }
        return this;
    }
}
