package dev.silt.table.deletedkeys;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.task.Workers;
import dev.silt.table.commit.Commit;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableProperties;
import dev.silt.table.storage.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * One merge's access to a table's deleted keys. Each commit adds a sorted file, and files of about the same size are
 * compacted, so their number grows with the logarithm of the number of keys and a look-up reads one bucket of each.
 */
public final class DeletedKeyStore {
    private static final int FILES_PER_TIER = 8;
    private static final int MOST_FILES_COMPACTED = 2 * FILES_PER_TIER;
    /**
     * Files with more keys are never compacted and only expire, which bounds the time that a commit spends compacting.
     */
    private static final long MOST_KEYS_TO_COMPACT = 1 << 21;

    private final TableLog log;
    private final Storage storage;
    private final Consumer<String> staging;
    private final Workers workers;
    /** The results of compactions, so that a merge that retries after a conflict does not repeat them. */
    private final Map<List<KeyFile>, KeyFile> compacted = new HashMap<>();

    private Manifest manifest = new Manifest("", List.of());
    private long cutoff;

    /** A store that tells {@code staging} the path of each file that it writes. */
    public DeletedKeyStore(TableLog log, Consumer<String> staging, Workers workers) {
        this.log = log;
        this.storage = log.storage();
        this.staging = staging;
        this.workers = workers;
    }

    /** Loads a snapshot's manifest, and returns its files that have a delete within the retention period. */
    public List<KeyFile> load(TableState state) {
        cutoff = DeletedKeys.cutoff(state, log);
        Manifest stored = Manifest.after(cutoff, state, storage);
        manifest = stored == null ? new Manifest(manifest.salt(), List.of()) : stored;
        return manifest.files();
    }

    /** The hash salt of the loaded snapshot, or a new one if it has no deleted keys. */
    public String salt() {
        if (manifest.salt().isEmpty()) {
            manifest = new Manifest(UUID.randomUUID().toString(), List.of());
        }
        return manifest.salt();
    }

    /**
     * The events whose sequence is not after an unexpired delete of their key in {@code file}. They must be sorted by
     * hash. Thread-safe.
     */
    public List<KeyEvent> superseded(List<KeyEvent> events, KeyFile file) {
        byte[] highest = HexFormat.of().parseHex(file.highestSequence());
        List<KeyEvent> early =
                events.stream().filter(event -> !event.isAfter(highest)).toList();
        int[] buckets = early.stream()
                .mapToInt(event -> event.bucket(file.buckets()))
                .distinct()
                .toArray();
        KeyFileReader deletes = new KeyFileReader(storage, file, buckets);
        List<KeyEvent> superseded = new ArrayList<>();
        KeyEvent delete = deletes.next();
        for (KeyEvent event : early) {
            while (delete != null && KeyEvent.BY_HASH.compare(delete, event) < 0) {
                delete = deletes.next();
            }
            if (delete != null
                    && KeyEvent.BY_HASH.compare(delete, event) == 0
                    && delete.tag() > cutoff
                    && !event.isAfter(delete.sequence())) {
                superseded.add(event);
            }
        }
        return superseded;
    }

    /** Writes deletes, which must be sorted by hash, to a new file with the current time. */
    public KeyFile write(List<KeyEvent> deletes) {
        long now = log.clock().millis();
        return write(
                deletes.stream()
                        .map(event -> new KeyEvent(event.high(), event.low(), event.sequence(), now))
                        .iterator(),
                deletes.size(),
                now);
    }

    /**
     * Adds key files to a commit on the loaded snapshot, through a new manifest. Even if there are none, the commit
     * will conflict with a writer that changes the deleted keys first. Returns the paths that the commit refers to.
     *
     * @throws UnsupportedFeatureException if the table would drop its {@code txn} actions before the deletes expire
     */
    public List<String> addTo(Commit commit, TableState base, List<KeyFile> added) {
        if (added.isEmpty()) {
            DeletedKeys.setManifest(commit, DeletedKeys.manifestId(base));
            return List.of();
        }
        requireLastingTransactions(base.metadata().properties());
        List<KeyFile> files = compact(manifest.files());
        files.addAll(added);
        long id = new Manifest(salt(), files).write(storage, notBefore(files));
        staging.accept(Manifest.path(id));
        DeletedKeys.setManifest(commit, id);
        List<String> paths = new ArrayList<>(List.of(Manifest.path(id)));
        files.forEach(file -> paths.add(file.path()));
        return paths;
    }

    private void requireLastingTransactions(TableProperties properties) {
        Duration retention = properties.transactionRetention();
        if (retention != null && retention.compareTo(properties.deletedFileRetention()) < 0) {
            throw new UnsupportedFeatureException("Silt cannot remember the deletes of a sequenced merge in "
                    + storage.location() + ": delta.setTransactionRetentionDuration would drop them before"
                    + " delta.deletedFileRetentionDuration ends. Unset the first, or make it as long as the second.");
        }
    }

    private List<KeyFile> compact(List<KeyFile> files) {
        List<KeyFile> result = new ArrayList<>(files);
        Map<Integer, List<KeyFile>> tiers = files.stream()
                .filter(file -> file.keys() < MOST_KEYS_TO_COMPACT)
                .collect(Collectors.groupingBy(DeletedKeyStore::tier, TreeMap::new, Collectors.toList()));
        for (List<KeyFile> tier : tiers.values()) {
            if (tier.size() >= FILES_PER_TIER) {
                List<KeyFile> inputs = tier.subList(0, Math.min(tier.size(), MOST_FILES_COMPACTED));
                result.removeAll(inputs);
                result.add(compacted.computeIfAbsent(inputs, this::join));
            }
        }
        return result;
    }

    /** A file's size class for compaction. Each tier has eight times the keys of the one below. */
    private static int tier(KeyFile file) {
        return Long.toOctalString(file.keys()).length();
    }

    private KeyFile join(List<KeyFile> files) {
        List<KeyFileReader> readers =
                files.stream().map(file -> new KeyFileReader(storage, file)).toList();
        long keys = files.stream().mapToLong(KeyFile::keys).sum();
        return write(new MergedDeletes(readers, cutoff, workers), keys, notBefore(files));
    }

    private KeyFile write(Iterator<KeyEvent> deletes, long most, long now) {
        KeyFile file = KeyFileWriter.write(storage, deletes, most, now);
        staging.accept(file.path());
        return file;
    }

    /**
     * The time for a new file's name, by which vacuum expires it. It is no earlier than any delete in {@code files},
     * since another writer's clock may be ahead.
     */
    private long notBefore(List<KeyFile> files) {
        return files.stream().mapToLong(KeyFile::newest).reduce(log.clock().millis(), Math::max);
    }
}
