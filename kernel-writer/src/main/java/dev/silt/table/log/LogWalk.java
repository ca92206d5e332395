package dev.silt.table.log;

import dev.silt.columnar.task.Workers;
import dev.silt.table.model.Action;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.CommitInfo;
import dev.silt.table.model.Fault;
import dev.silt.table.model.Json;
import dev.silt.table.storage.FileInfo;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks every file of a log, oldest first. It applies each commit, and compares each checksum and checkpoint with the
 * result. After a missing or damaged commit, it starts again at the next checkpoint.
 *
 * <p>If a checksum or checkpoint disagrees with the commits, it is reported as repairable only if the commits are known
 * to be complete, from their {@link CommitStamp}s or from a later checksum that agrees. Otherwise it may be the only
 * evidence of a lost action, and repair must keep it.
 */
final class LogWalk {
    private final TableLog log;
    private final LogFolder folder;
    private final Workers workers;
    private final CommitStreams commits;
    private final List<LogFinding> findings = new ArrayList<>();
    private final List<FileInfo> withChangeFiles = new ArrayList<>();
    private final List<FileInfo> listing;

    /**
     * The files from which the state was computed and that no stamp, checksum or checkpoint has shown to be complete.
     */
    private final List<FileInfo> unverified = new ArrayList<>();

    /** Null where the version cannot be worked out. */
    private @Nullable AuditedState state;

    private @Nullable String transactionId;

    /**
     * What a walk found.
     *
     * @param version the newest in the listing, or -1
     * @param files the live files of that version, or null if the log does not give them
     */
    record Outcome(
            List<LogFinding> findings,
            long version,
            @Nullable FileDigest files,
            List<FileInfo> withChangeFiles) {}

    private LogWalk(TableLog log, List<FileInfo> listing, Workers workers) {
        this.log = log;
        this.folder = log.folder();
        this.workers = workers;
        this.listing = listing;
        this.commits = new CommitStreams(
                folder, listing.stream().filter(LogFolder::isCommit).toList());
    }

    /** Walks from the oldest commit in a listing. The checkpoints that it finds unsound are hidden from {@code log}. */
    static Outcome run(TableLog log, List<FileInfo> listing, Workers workers) {
        return new LogWalk(log, listing, workers).run();
    }

    private Outcome run() {
        long first = listing.stream()
                .filter(LogFolder::isCommit)
                .mapToLong(LogFolder::version)
                .min()
                .orElse(Long.MAX_VALUE);
        NavigableMap<Long, List<FileInfo>> versions = listing.stream()
                .filter(file -> LogFolder.version(file) >= first)
                .collect(Collectors.groupingBy(LogFolder::version, TreeMap::new, Collectors.toList()));
        state = first == 0 ? new AuditedState(true) : null;
        long next = first;
        for (Map.Entry<Long, List<FileInfo>> version : versions.entrySet()) {
            workers.checkCancelled();
            FileInfo commit = named(version.getValue(), LogFolder.commit(version.getKey()));
            if (commit != null) {
                reportGap(next, version.getKey() - 1);
                next = version.getKey() + 1;
            } else {
                forgetState();
            }
            visit(version.getKey(), commit, version.getValue());
        }
        long newest = versions.isEmpty() ? -1 : versions.lastKey();
        reportGap(next, newest);
        return new Outcome(findings, newest, state == null ? null : state.digest(), withChangeFiles);
    }

    private void visit(long version, @Nullable FileInfo commit, List<FileInfo> files) {
        FileInfo checksum = commit != null && apply(commit) ? named(files, LogFolder.checksum(version)) : null;
        boolean followsCommits = state != null;
        if (commit != null && checksum != null && followsCommits) {
            checkChecksum(checksum, commit);
        }
        for (List<FileInfo> parts : checkpoints(files)) {
            checkCheckpoint(parts, commit);
        }
        if (commit != null && checksum != null && !followsCommits) {
            checkChecksum(checksum, commit);
        }
        files.stream().filter(LogFolder::isCompaction).forEach(this::checkCompaction);
    }

    private void reportGap(long from, long to) {
        if (from <= to) {
            forgetState();
            String problem =
                    from == to ? "The commit is missing." : "The commits from here to version " + to + " are missing.";
            findings.add(
                    LogFinding.unrepairable(Fault.Kind.COMMIT, LogFolder.commit(from), problem, commitRemedy(from)));
        }
    }

    /** Returns whether the commit is readable. */
    private boolean apply(FileInfo commit) {
        transactionId = null;
        try {
            if (!commits.read(commit, action -> take(action, commit)) && state != null) {
                unverified.add(commit);
            }
            if (state != null && !state.isTable()) {
                throw new IllegalArgumentException("it lacks the protocol or the metaData action");
            }
            return true;
        } catch (NoSuchFileException cleanedUpMeanwhile) {
            forgetState();
        } catch (IllegalArgumentException e) {
            reportCommit(commit, "The commit is damaged: " + e.getMessage() + ".");
        }
        return false;
    }

    private void take(Action action, FileInfo commit) {
        if (state != null) {
            state.apply(action);
        }
        if (action instanceof CommitInfo info) {
            transactionId = info.text("txnId");
        } else if (action instanceof ChangeFile
                && (withChangeFiles.isEmpty()
                        || !withChangeFiles.get(withChangeFiles.size() - 1).equals(commit))) {
            withChangeFiles.add(commit);
        }
    }

    private void checkChecksum(FileInfo file, FileInfo commit) {
        Fields json;
        Summary recorded;
        Long commitSize;
        String madeFor;
        try {
            json = Fields.of(Json.read(folder.storage().read(file.path())));
            recorded = ChecksumFile.summary(json);
            commitSize = ChecksumFile.commitSize(json);
            madeFor = json.optionalText("txnId");
        } catch (NoSuchFileException cleanedUpMeanwhile) {
            return;
        } catch (IOException | IllegalArgumentException e) {
            String damage = LogFolder.damage(e);
            if (damage == null) {
                throw folder.unreadable(file.path(), e);
            }
            reportChecksum(file, "The checksum is damaged: " + (file.size() == 0 ? "it is empty" : damage) + ".");
            return;
        }
        if (madeFor != null && !madeFor.equals(transactionId) && (transactionId != null || commitSize != null)) {
            reportChecksum(file, "The checksum was made for another commit than " + commit.name() + ".");
        } else if (commitSize != null && commit.size() < commitSize) {
            reportCommit(
                    commit,
                    "The commit has " + commit.size() + " of the " + commitSize + " bytes that were committed.");
        } else if (state != null) {
            compare(
                    state,
                    file,
                    recorded,
                    state.differenceOf(recorded, json.has("setTransactions"), json.has("domainMetadata")));
        }
    }

    private void compare(AuditedState committed, FileInfo checksum, Summary recorded, @Nullable String difference) {
        Summary.Totals totals = committed.digest().totals();
        if (difference == null && totals.equals(recorded.totals())) {
            committed.restartCount();
            unverified.clear();
            return;
        }
        String found = difference != null ? difference : recorded.totals() + " in place of " + totals;
        if (unverified.isEmpty() || (difference == null && committed.isMiscountedAs(recorded.totals()))) {
            reportChecksum(checksum, "The checksum has " + found + ".");
        } else {
            reportContradiction(checksum, found);
        }
    }

    private void checkCheckpoint(List<FileInfo> parts, @Nullable FileInfo commit) {
        AuditedState committed = state;
        CheckpointContent content = CheckpointContent.read(log, parts, commit, committed == null, workers);
        if (content.state() == null) {
            if (content.problem() != null) {
                reportCheckpoint(parts, content.problem(), committed != null);
            }
            return;
        }
        if (committed == null) {
            adopt(content, parts);
        } else {
            String difference = committed.differenceOf(content.state().summary(location()), true, true);
            difference = difference != null
                    ? difference
                    : committed.digest().differenceOf(content.state().digest());
            if (difference != null && unverified.isEmpty()) {
                reportCheckpoint(parts, "The checkpoint has " + difference + ".", true);
                return;
            } else if (difference != null) {
                reportContradiction(parts.get(0), difference);
                adopt(CheckpointContent.read(log, parts, commit, true, workers), parts);
                return;
            }
            unverified.clear();
        }
        if (content.problem() != null) {
            findings.add(LogFinding.repairable(Fault.Kind.CHECKPOINT, parts, content.problem(), null));
        }
    }

    private void checkCompaction(FileInfo file) {
        String problem = CheckpointContent.problemOfCompaction(log, file);
        if (problem != null) {
            reportCheckpoint(List.of(file), problem, true);
        }
    }

    private void adopt(CheckpointContent content, List<FileInfo> parts) {
        state = content.state();
        if (state != null && !content.stamped()) {
            unverified.add(parts.get(0));
        }
    }

    private void reportCommit(FileInfo commit, String problem) {
        forgetState();
        findings.add(LogFinding.unrepairable(
                Fault.Kind.COMMIT, commit.path(), problem, commitRemedy(LogFolder.version(commit))));
    }

    private void reportChecksum(FileInfo file, String problem) {
        findings.add(LogFinding.repairable(
                Fault.Kind.CHECKSUM, List.of(file), problem, state == null ? null : state.summary(location())));
    }

    private void reportCheckpoint(List<FileInfo> parts, String problem, boolean repairable) {
        parts.forEach(part -> log.unusableCheckpoints().add(part, part.path() + " is damaged."));
        findings.add(
                repairable
                        ? LogFinding.repairable(Fault.Kind.CHECKPOINT, parts, problem, null)
                        : LogFinding.unrepairable(
                                Fault.Kind.CHECKPOINT,
                                parts.get(0).path(),
                                problem,
                                "The commits before it cannot make it anew. " + LogFinding.FROM_BACKUP));
    }

    private void reportContradiction(FileInfo witness, String difference) {
        FileInfo first = unverified.get(0);
        FileInfo last = unverified.get(unverified.size() - 1);
        // Withdraw the findings that relied on these files, since the files themselves are now in doubt.
        findings.removeIf(finding -> finding.fault().repairable() && finding.version() >= LogFolder.version(first));
        findings.add(LogFinding.unrepairable(
                LogFolder.isCommit(first) ? Fault.Kind.COMMIT : Fault.Kind.CHECKPOINT,
                first.path(),
                witness.name() + " contradicts it" + (first.equals(last) ? "" : " or a commit up to " + last.name())
                        + ": it has " + difference + ".",
                "Nothing shows which is right. Put both back from a backup, or delete " + witness.name()
                        + " if you know that it is the wrong one."));
        forgetState();
    }

    private String commitRemedy(long version) {
        long newest = listing.stream()
                .filter(LogFolder::isCommit)
                .mapToLong(LogFolder::version)
                .max()
                .orElse(-1);
        if (KernelLog.completeCheckpoint(listing, newest) > version) {
            return LogFinding.FROM_BACKUP
                    + " The latest version does not need it, but time travel, the change feed and vacuum may.";
        }
        return LogFinding.FROM_BACKUP
                + (version >= newest
                        ? " To go on from the version before instead, delete all files of version " + version
                                + " in the log."
                        : "");
    }

    private void forgetState() {
        state = null;
        unverified.clear();
    }

    private String location() {
        return folder.storage().location();
    }

    /** The parts of each checkpoint. One that lacks a part is still being written or was given up, and no reader uses it. */
    private static List<List<FileInfo>> checkpoints(List<FileInfo> files) {
        Map<String, List<FileInfo>> groups = files.stream()
                .filter(LogFolder::isCheckpoint)
                .collect(Collectors.groupingBy(
                        file -> file.name().replaceFirst("\\.checkpoint\\.\\d+(?=\\.\\d+\\.)", ""),
                        TreeMap::new,
                        Collectors.toList()));
        return groups.values().stream()
                .filter(parts -> parts.stream().anyMatch(part -> part.size() == 0)
                        || KernelLog.completeCheckpoint(parts, Long.MAX_VALUE) >= 0)
                .toList();
    }

    private static @Nullable FileInfo named(List<FileInfo> files, String path) {
        return files.stream()
                .filter(file -> file.path().equals(path))
                .findFirst()
                .orElse(null);
    }
}
