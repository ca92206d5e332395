package dev.silt.table.log;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.task.Workers;
import dev.silt.table.engine.RangeStream;
import dev.silt.table.engine.StoredPath;
import dev.silt.table.model.Fault;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rebuilds checksums, checkpoints and {@code _last_checkpoint}. It never changes a commit. */
final class LogRepair {
    private final TableLog log;
    private final Storage storage;
    private final String folderAside;
    private final Set<String> keptAside = new HashSet<>();

    LogRepair(TableLog log, String folderAside) {
        this.log = log;
        this.storage = log.storage();
        this.folderAside = folderAside;
    }

    void run(List<LogFinding> findings, Workers workers) {
        // Checksums go first, since a new checkpoint is checked against them.
        List<LogFinding> ordered = findings.stream()
                .filter(finding -> finding.fault().repairable())
                .sorted(Comparator.comparing(finding -> finding.fault().kind() != Fault.Kind.CHECKSUM))
                .toList();
        for (LogFinding finding : ordered) {
            workers.checkCancelled();
            try {
                repair(finding);
            } catch (IOException e) {
                throw StorageException.of(
                        "repair " + storage.location(finding.fault().file()), e);
            }
        }
    }

    private void repair(LogFinding finding) throws IOException {
        for (FileInfo file : finding.files()) {
            keepAside(file.path());
        }
        FileInfo first = finding.files().get(0);
        List<String> obsolete =
                new ArrayList<>(finding.files().stream().map(FileInfo::path).toList());
        FileInfo commit = log.folder().status(LogFolder.commit(finding.version()));
        if (commit != null && finding.summary() != null) {
            ChecksumFile.write(
                    new TableState(log, commit, finding.summary(), CommitFingerprints.of(List.of(commit))), storage);
            obsolete.clear();
        } else if (finding.fault().kind() != Fault.Kind.CHECKSUM && !LogFolder.isCompaction(first)) {
            writeCheckpoint(finding.version(), first.path().equals(LogFolder.LAST_CHECKPOINT));
            obsolete.removeAll(List.of(LogFolder.checkpoint(finding.version()), LogFolder.LAST_CHECKPOINT));
        }
        storage.delete(obsolete);
    }

    private void writeCheckpoint(long version, boolean replacesHint) throws IOException {
        TableState state = log.at(version);
        Features.checkCheckpointable(state.protocol(), storage.location());
        keepAside(LogFolder.checkpoint(version));
        LastCheckpoint written =
                log.withKernel(kernel -> CheckpointWriter.replace(log, state, kernel, kernel.at(version)));
        LastCheckpoint hint = LastCheckpoint.find(storage);
        if (replacesHint || (hint != null && hint.version() == version)) {
            keepAside(LogFolder.LAST_CHECKPOINT);
            CheckpointWriter.pointAt(log, written);
        }
    }

    /** Makes a durable copy of a file, if it is there. */
    private void keepAside(String path) throws IOException {
        FileInfo file = keptAside.add(path) ? storage.status(path) : null;
        if (file == null) {
            return;
        }
        try (InputStream from = new RangeStream(new StoredPath(storage, path), file.size());
                OutputFile copy = storage.create(folderAside + "/" + file.name())) {
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = from.read(buffer)) >= 0; ) {
                copy.write(buffer, 0, count);
            }
            copy.finish();
        }
    }
}
