package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.log.TableState;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DomainMetadata;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.IdentityColumns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One plan of an {@link Operation}: the actions to commit, and what was read to decide on them, from which conflicts
 * are detected. It is a mutable builder, and {@link EntryBuilder} turns it into a log entry.
 */
@Internal
public final class Commit {
    final @Nullable TableState base;
    final String operation;
    final Map<String, String> parameters = new LinkedHashMap<>();
    final Map<String, String> metrics = new LinkedHashMap<>();
    final List<DataFile> adds = new ArrayList<>();
    final List<DataFile> removes = new ArrayList<>();
    final List<ChangeFile> changeFiles = new ArrayList<>();
    final List<String> tombstones = new ArrayList<>();
    final Map<String, DomainMetadata> domains = new LinkedHashMap<>();
    final Map<String, Application> applications = new LinkedHashMap<>();
    final Set<String> features = new TreeSet<>();
    final List<DataFile> filesRead = new ArrayList<>();
    boolean readsAllFiles;

    final List<String> otherFiles = new ArrayList<>();

    @Nullable
    Predicate<List<DataFile>> addedMayMatch;

    @Nullable
    Predicate<List<DataFile>> addedDoMatch;

    @Nullable
    TableMetadata metadata;

    @Nullable
    BackgroundUpkeep upkeep;

    @Nullable
    String droppedFeature;

    @Nullable
    IdReservation reservation;

    /** For each identity column, the high-water mark that covers every id in the commit's rows. */
    final List<IdentityColumn> furthestIds = new ArrayList<>();

    final List<Predicate<TableMetadata>> idsAreOwn = new ArrayList<>();

    boolean dataChange = true;
    boolean copiesNoRows;
    boolean keepsAllRows;
    boolean readsEarlierSnapshot;
    private boolean onlyIfChanging;
    boolean keepsRowIds;
    long stagedSince = Long.MAX_VALUE;

    /**
     * A {@code txn} action to write. With {@code compares}, the stored version must be {@code expected} (null: none).
     */
    record Application(
            long version, boolean compares, @Nullable Long expected) {
        boolean moves() {
            return !compares || version != Objects.requireNonNullElse(expected, 0L);
        }
    }

    private Commit(@Nullable TableState base, String operation) {
        this.base = base;
        this.operation = operation;
    }

    /**
     * Starts a commit to an existing table.
     *
     * @param base the snapshot that the operation planned on
     * @param operation Spark's name for it, such as WRITE, MERGE or OPTIMIZE
     */
    public static Commit on(TableState base, String operation) {
        return new Commit(base, operation);
    }

    /** Starts version 0 of a new table. Its protocol is derived from the metadata. */
    public static Commit create(TableMetadata metadata, String operation) {
        return new Commit(null, operation).metadata(metadata);
    }

    /** Adds files that are already durable. */
    public Commit add(Collection<DataFile> files) {
        adds.addAll(files);
        return this;
    }

    /**
     * Records when the oldest added file was written. Vacuum deletes unreferenced files after the table's retention, so
     * once half of that has passed, {@link VacuumRaceCheck} confirms that the files still exist.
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

    /** Adds change data files, as {@code cdc} actions. */
    public Commit changeFiles(Collection<ChangeFile> files) {
        changeFiles.addAll(files);
        return this;
    }

    /**
     * Says that the commit copies and updates no row, so that its files and deletion vectors alone tell what changed.
     */
    public Commit copiesNoRows() {
        copiesNoRows = true;
        return this;
    }

    /**
     * Says that every row of the files that the commit removes is in those that it adds, so an append-only table allows
     * it.
     */
    public Commit keepsAllRows() {
        keepsAllRows = true;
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

    /**
     * Raises the high-water marks of identity columns to those of {@code furthest}. The commit conflicts unless
     * {@code areOwn}, given the latest metadata, confirms that no other writer can have used the same ids.
     */
    public Commit ids(Collection<IdentityColumn> furthest, Predicate<TableMetadata> areOwn) {
        furthestIds.addAll(furthest);
        idsAreOwn.add(areOwn);
        return this;
    }

    /** Raises the protocol to support a table feature that the metadata does not call for by itself. */
    public Commit feature(String name) {
        features.add(name);
        return this;
    }

    /** Removes a table feature from the protocol, and turns on checkpoint protection for the earlier versions. */
    public Commit dropFeature(String name) {
        droppedFeature = name;
        return this;
    }

    /** Writes tombstones for files that are not data files, given by their storage paths. */
    public Commit tombstones(Collection<String> paths) {
        tombstones.addAll(paths);
        return this;
    }

    public Commit domain(DomainMetadata domain) {
        domains.put(domain.domain(), domain);
        return feature("domainMetadata");
    }

    /** Makes the commit idempotent: it is skipped if the application has reached this version already. */
    public Commit transaction(String appId, long version) {
        return application(appId, new Application(version, false, null));
    }

    /** Sets an application's version, and conflicts unless it is {@code expected} now (null: it has none). */
    public Commit compareAndSet(String appId, @Nullable Long expected, long version) {
        return application(appId, new Application(version, true, expected));
    }

    /** Sets an application's version, and conflicts if another writer sets it first. */
    public Commit setApplication(String appId, long version) {
        OptionalLong current = base == null ? OptionalLong.empty() : base.appVersion(appId);
        return compareAndSet(appId, current.isPresent() ? current.getAsLong() : null, version);
    }

    /** Files that the commit needs although no action names them, such as those of deleted keys. */
    public Commit needs(Collection<String> paths) {
        otherFiles.addAll(paths);
        return this;
    }

    /** Skips the commit if it changes no file, metadata, domain or application version. */
    public Commit unlessEmpty() {
        onlyIfChanging = true;
        return this;
    }

    /** Files whose rows the operation relied on. It conflicts with a commit that removes or changes one. */
    public Commit read(Collection<DataFile> files) {
        filesRead.addAll(files);
        return this;
    }

    /** As {@link #read} for every live file of the base, without a list of them. */
    public Commit readAllFiles() {
        readsAllFiles = true;
        return this;
    }

    /**
     * Makes the commit conflict if {@code mayMatch} is true for the files that other commits have added since the base
     * with {@code dataChange}. The test runs under the commit lock, so it must not read data files.
     */
    public Commit conflictIfAdded(Predicate<List<DataFile>> mayMatch) {
        addedMayMatch = mayMatch;
        return this;
    }

    /**
     * As {@link #conflictIfAdded(Predicate)}, but the commit conflicts only if {@code doMatch} is true as well. That
     * test runs outside the lock, and may read the files.
     */
    public Commit conflictIfAdded(Predicate<List<DataFile>> mayMatch, Predicate<List<DataFile>> doMatch) {
        addedDoMatch = doMatch;
        return conflictIfAdded(mayMatch);
    }

    /** Leaves the checkpoint and the hooks to another thread, so that the commit returns as soon as it is durable. */
    public Commit upkeep(BackgroundUpkeep background) {
        upkeep = background;
        return this;
    }

    /** Adds an entry to {@code operationParameters} in the commit's {@code commitInfo}. */
    public Commit parameter(String name, String value) {
        parameters.put(name, value);
        return this;
    }

    /** Adds an entry to {@code operationMetrics} in the commit's {@code commitInfo}. */
    public Commit metric(String name, long value) {
        metrics.put(name, Long.toString(value));
        return this;
    }

    /** Whether the commit is independent of the table's rows: it read no file and removes none. */
    boolean isBlindAppend() {
        return removes.isEmpty()
                && filesRead.isEmpty()
                && !readsAllFiles
                && addedMayMatch == null
                && changeFiles.isEmpty()
                && !readsEarlierSnapshot;
    }

    boolean isSkippedAsEmpty() {
        return onlyIfChanging && !changesAnything();
    }

    /** Whether the commit changes a file, the metadata, a domain or an application's version. */
    public boolean changesAnything() {
        return base == null
                || !adds.isEmpty()
                || !removes.isEmpty()
                || !domains.isEmpty()
                || !IdentityColumns.sameApartFromMarks(wantedMetadata(), base.metadata())
                || !IdentityColumns.haveReached(base.metadata(), IdentityColumns.of(wantedMetadata()))
                || applications.values().stream().anyMatch(Application::moves);
    }

    /** The metadata that the commit sets, or else the one that it was planned for. */
    TableMetadata wantedMetadata() {
        return metadata != null ? metadata : Objects.requireNonNull(base).metadata();
    }

    /**
     * Returns {@code written} with the identity high-water marks raised to cover this commit's ids, and never below
     * those of {@code latest}, which is null for a new table.
     */
    TableMetadata withHighWaterMarks(TableMetadata written, @Nullable TableMetadata latest) {
        TableMetadata raised = reservation == null ? written : reservation.takeFrom(written);
        if (IdentityColumns.of(raised).isEmpty()) {
            return raised;
        }
        for (IdentityColumn furthest : furthestIds) {
            raised = IdentityColumns.raised(raised, List.of(furthest));
        }
        raised = metadata == null ? raised : IdentityColumns.raised(raised, IdentityColumns.of(metadata));
        return latest == null ? raised : IdentityColumns.raised(raised, IdentityColumns.of(latest));
    }

    /** The table features that the commit's own actions need. */
    Set<String> features() {
        Set<String> needed = new TreeSet<>(features);
        for (DataFile file : adds) {
            if (file.deletionVector() != null) {
                needed.add("deletionVectors");
            }
        }
        return needed;
    }

    /** The storage paths of all files that the commit adds or needs. */
    List<String> paths() {
        List<String> paths = MissingFiles.pathsOf(adds);
        for (ChangeFile file : changeFiles) {
            paths.add(file.storagePath());
        }
        paths.addAll(otherFiles);
        return paths;
    }

    private Commit application(String appId, Application application) {
        if (applications.putIfAbsent(appId, application) != null) {
            throw new InvalidCallException("The application id \"" + appId + "\" is given twice for one commit.");
        }
        return this;
    }
}
