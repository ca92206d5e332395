package dev.silt.table.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Listings;
import dev.silt.table.storage.Storage;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The files in {@code _delta_log}: their names, and finding and reading them. */
record LogFolder(Storage storage) {
    static final String PATH = "_delta_log";
    static final String LAST_CHECKPOINT = PATH + "/_last_checkpoint";

    private static final int DIGITS = 20;

    static String commit(long version) {
        return PATH + "/" + padded(version) + ".json";
    }

    static String checksum(long version) {
        return PATH + "/" + padded(version) + ".crc";
    }

    static String checkpoint(long version) {
        return PATH + "/" + padded(version) + ".checkpoint.parquet";
    }

    /** The version with which a file's name starts, or -1. */
    static long version(FileInfo file) {
        return version(file.path());
    }

    static long version(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        if (name.indexOf('.') != DIGITS || !name.startsWith("00")) {
            return -1;
        }
        for (int i = 0; i < DIGITS; i++) {
            if (name.charAt(i) < '0' || name.charAt(i) > '9') {
                return -1;
            }
        }
        return Long.parseLong(name, 0, DIGITS, 10);
    }

    static boolean isCommit(FileInfo file) {
        return file.name().length() == DIGITS + ".json".length() && file.path().endsWith(".json") && version(file) >= 0;
    }

    static boolean isCheckpoint(FileInfo file) {
        return version(file) >= 0
                && file.name().startsWith(".checkpoint.", DIGITS)
                && (file.path().endsWith(".parquet") || file.path().endsWith(".json"));
    }

    static boolean isCompaction(FileInfo file) {
        return version(file) >= 0 && file.path().endsWith(".compacted.json");
    }

    boolean hasTable() {
        return status(commit(0)) != null
                || status(LAST_CHECKPOINT) != null
                || listAfter("").stream()
                        .anyMatch(file -> version(file) >= 0 && !file.path().endsWith(".crc"));
    }

    @Nullable
    FileInfo status(String path) {
        try {
            return storage.status(path);
        } catch (IOException e) {
            throw StorageException.of("read " + storage.location(path), e);
        }
    }

    /** Whether a file is still there and has not been replaced. */
    boolean holds(FileInfo file) {
        FileInfo now = status(file.path());
        return now != null && now.tag().equals(file.tag());
    }

    /** The files whose names sort after a given one, in that order. */
    List<FileInfo> listAfter(String name) {
        TreeMap<String, FileInfo> files = new TreeMap<>();
        Listings.after(storage, PATH, name, file -> files.put(file.path(), file));
        fillGaps(files);
        return new ArrayList<>(files.values());
    }

    List<FileInfo> commitsFrom(long version) {
        return listAfter(padded(version)).stream().filter(LogFolder::isCommit).toList();
    }

    /**
     * The commits that follow one. Null if that one is gone or replaced, if more than {@code most} follow, or if the log
     * has a gap after it.
     */
    @Nullable
    List<FileInfo> commitsAfter(FileInfo base, int most) {
        long version = version(base);
        if (storage.listsFromName()) {
            List<FileInfo> files = listAfter(padded(version));
            List<FileInfo> commits = files.stream().filter(LogFolder::isCommit).toList();
            int count = commits.size() - 1;
            boolean follows = count >= 0
                    && count <= most
                    && commits.get(0).tag().equals(base.tag())
                    && version(commits.get(count)) == version + count
                    && !hasFileAfter(version + count, files);
            return follows ? commits.subList(1, count + 1) : null;
        }
        List<FileInfo> commits = new ArrayList<>();
        for (FileInfo next; (next = status(commit(version + commits.size() + 1))) != null; ) {
            commits.add(next);
            if (commits.size() > most) {
                return null;
            }
        }
        // Clean-up deletes the oldest first. So if the base is still here, the missing commit was never written.
        return holds(base) && !(isLocal() && isGap(version + commits.size() + 1)) ? commits : null;
    }

    /** Whether checking for a file is a system call rather than a network request. */
    boolean isLocal() {
        return !storage.listsFromName() && storage.requestsAtOnce() == 1;
    }

    /** Whether a version's commit is missing though it was once there. Where it never was, this takes one request. */
    boolean isGap(long version) {
        if (CommitStores.isCatalog(storage)) {
            // A catalog accepts only the version after its latest, so no commit can land in a gap.
            return false;
        }
        return (isSeen(commit(version + 1)) || (isLocal() && isSeen(checksum(version))))
                && status(commit(version)) == null;
    }

    private boolean isSeen(String path) {
        return Listings.mayExist(storage, path) && status(path) != null;
    }

    /** The {@code commitInfo} of a commit of any size, or null if its file is missing. */
    @Nullable
    CommitInfo info(FileInfo commit) {
        StoredCommit stored = StoredCommit.find(this, commit);
        return stored == null ? null : stored.info();
    }

    /** A commit, or null if its file is missing. */
    @Nullable
    LogEntry read(long version) {
        return read(version, new LogReadAhead(storage, List.of()));
    }

    @Nullable
    LogEntry read(long version, LogReadAhead files) {
        String path = commit(version);
        try {
            return LogEntry.fromJson(version, files.read(path));
        } catch (NoSuchFileException missing) {
            return null;
        } catch (IOException | IllegalArgumentException e) {
            throw unreadable(path, e);
        }
    }

    /**
     * The exception for a log file that could not be read: a storage error if the store failed, and otherwise damage.
     */
    SiltException unreadable(String path, Exception cause) {
        String problem = damage(cause);
        if (problem == null) {
            return StorageException.of("read " + storage.location(path), (IOException) cause);
        }
        String remedy = version(path) >= 0 && path.equals(commit(version(path)))
                ? " Put it back from a backup. If it is the newest commit, deleting it and its .crc file takes the table back to the version before."
                : "";
        return new DamagedTableException(
                "The log file " + storage.location(path) + " is damaged: " + problem + "." + remedy, cause);
    }

    /** Describes the damage that made parsing a file fail, or returns null if it was the store that failed. */
    static @Nullable String damage(Exception cause) {
        if (cause instanceof JsonProcessingException json && json.getLocation() != null) {
            return "line " + json.getLocation().getLineNr() + " is not valid JSON";
        } else if (cause instanceof JsonProcessingException || cause instanceof CharConversionException) {
            return "it is not valid JSON";
        }
        return cause instanceof IOException ? null : String.valueOf(cause.getMessage());
    }

    private static boolean hasFileAfter(long version, List<FileInfo> files) {
        for (FileInfo file : files) {
            if (version(file) > version) {
                return true;
            }
        }
        return false;
    }

    // A folder that is listed while it grows may show a commit but not the one before.
    private void fillGaps(TreeMap<String, FileInfo> files) {
        long next = -1;
        for (FileInfo file : List.copyOf(files.values())) {
            long version = version(file);
            for (; next >= 0 && next <= version; next++) {
                if (files.computeIfAbsent(commit(next), this::status) == null) {
                    return;
                }
            }
            if (isCommit(file)) {
                next = version + 1;
            }
        }
    }

    private static String padded(long version) {
        String digits = Long.toString(version);
        return "0".repeat(DIGITS - digits.length()) + digits;
    }
}
