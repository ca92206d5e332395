package dev.silt.table.deletedkeys;

import dev.silt.table.commit.Commit;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import java.util.List;
import java.util.stream.Stream;

/**
 * Links a table's versions to their deleted keys. A {@code txn} action holds the id of the current {@link Manifest},
 * because every engine preserves those actions in its checkpoints and they need no table feature.
 */
public final class DeletedKeys {
    /** The folder of the files. Its name is hidden, so that other engines' vacuum leaves it alone. */
    public static final String FOLDER = "_silt_deleted_keys";

    static final String APP_ID = "silt.deletedKeys";
    static final long NONE = 0;
    /** An id is the time in milliseconds times this, plus a random number below it. */
    static final long IDS_PER_MILLISECOND = 1_000_000;

    private DeletedKeys() {}

    /** Makes a commit forget the deleted keys of its base version, as one that replaces all rows must. */
    public static void forget(Commit commit, TableState base) {
        if (manifestId(base) != NONE) {
            setManifest(commit, NONE);
        }
    }

    /** Makes a commit on {@code base} bring back the deleted keys of an earlier version, and forget later ones. */
    public static void restore(Commit commit, TableState base, TableState earlier) {
        if (manifestId(base) != NONE || manifestId(earlier) != NONE) {
            setManifest(commit, manifestId(earlier));
        }
    }

    /**
     * Whether a path, relative to the table, is a key file or manifest written at or before {@code cutoff}. No such
     * file holds or refers to a delete later than the time in its name, so no version needs it once that time is
     * outside the retention period.
     */
    public static boolean isExpired(String path, long cutoff) {
        String id = path.replaceFirst("^" + FOLDER + "/(\\d{1,19})(\\.json|-[0-9a-f-]{36}\\.keys)$", "$1");
        return !id.equals(path) && Long.divideUnsigned(Long.parseUnsignedLong(id), IDS_PER_MILLISECOND) <= cutoff;
    }

    /** Whether a version has a {@code txn} action for deleted keys. */
    public static boolean areKeptBy(TableState state) {
        return state.appVersion(APP_ID).isPresent();
    }

    /** The paths of the manifest and the files that hold a version's deletes from inside the retention. */
    public static List<String> files(TableState state, TableLog log) {
        Manifest manifest = Manifest.after(cutoff(state, log), state, log.storage());
        return manifest == null
                ? List.of()
                : Stream.concat(
                                manifest.files().stream().map(KeyFile::path),
                                Stream.of(Manifest.path(manifestId(state))))
                        .toList();
    }

    /** The time, in milliseconds, at or before which a snapshot's deletes have expired. */
    static long cutoff(TableState state, TableLog log) {
        return log.clock().millis()
                - state.metadata().properties().deletedFileRetention().toMillis();
    }

    static long manifestId(TableState state) {
        return state.appVersion(APP_ID).orElse(NONE);
    }

    /** Sets a commit's manifest id. The commit then conflicts with any concurrent one that also sets it. */
    static void setManifest(Commit commit, long manifestId) {
        commit.setApplication(APP_ID, manifestId);
    }
}
