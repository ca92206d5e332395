package dev.silt.table.dml;

import dev.silt.columnar.task.Resources;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.IdentityValues;
import dev.silt.table.commit.Transaction;
import dev.silt.table.commit.UncommittedFiles;
import dev.silt.table.log.ChangedFileLimit;
import dev.silt.table.log.FileKeySet;
import dev.silt.table.log.FileList;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.storage.Storage;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Carries out a {@link RowChange} against a snapshot. When a conflict forces a new plan, it keeps its results for the
 * files that are still live, and reads only the new files.
 */
public final class RowEditor implements Replacement {
    private final RowChange change;
    private final TableMetadata metadata;
    private final Storage storage;
    private final UncommittedFiles staged;
    private final Resources resources;
    private final IdentityValues ids;
    private final ParallelFiles finding;
    private final ParallelFiles writing;

    /**
     * The changes of the files that have a changed or matched row. Other scanned files are only noted in
     * {@link #ruledOut}.
     */
    private final Map<FileKey, FileChanges> found = new HashMap<>();

    private final FileKeySet ruledOut = new FileKeySet();
    private final ChangedFileLimit held = new ChangedFileLimit();
    private final Set<FileKey> edited = new HashSet<>();
    private final List<EditOutput> outputs = new ArrayList<>();
    private @Nullable RoaringBitmap insertedFor;
    private long inserted;
    private boolean writesVectors;
    private List<FileChanges> planned = List.of();

    public RowEditor(RowChange change, TableMetadata metadata, Transaction transaction, Resources resources) {
        this.change = change;
        this.metadata = metadata;
        this.storage = transaction.log().storage();
        this.staged = transaction.staged();
        this.resources = resources;
        this.ids = new IdentityValues(transaction.log(), transaction.control(), metadata, metadata);
        this.finding = new ParallelFiles(transaction, resources, "find rows");
        this.writing = new ParallelFiles(transaction, resources, "change rows");
        this.writesVectors = metadata.properties().deletionVectors();
    }

    @Override
    public Plan plan(TableState state, Commit commit) {
        if (writesVectors && !state.protocol().writerFeatures().contains("deletionVectors")) {
            // The protocol lacks the feature, and writing a deletion vector would upgrade it. Rewrite the files
            // instead, including those that an earlier plan gave a vector.
            writesVectors = false;
            edited.clear();
        }
        List<FileChanges> changes = new ArrayList<>();
        int candidateCount;
        try (FileList candidates = state.select(change.partitions(), change::candidates)) {
            candidates.forEachShare(files -> changes.addAll(find(files)));
            candidateCount = candidates.size();
        }
        // Files without a match do not count as read. If another writer replaces one, the files that it adds are
        // checked for matches.
        commit.read(FileChanges.files(changes))
                .conflictIfAdded(
                        added -> !change.candidates(added).isEmpty(),
                        added -> !find(change.candidates(added)).isEmpty());
        List<FileChanges> touched =
                changes.stream().filter(FileChanges::changesRows).toList();
        RoaringBitmap withheld = change.completePlan(state, changes, commit);

        boolean first = insertedFor == null;
        forgetStale(touched, withheld);
        List<FileChanges> unedited =
                touched.stream().filter(one -> !edited.contains(one.file.key())).toList();
        boolean inserts = insertedFor == null;
        // On a retry, inserts go to separate files, so that a further conflict can redo them without redoing the edits.
        write(unedited, first ? withheld : null);
        if (inserts && !first) {
            write(List.of(), withheld);
        }
        ids.addTo(commit);
        planned = touched;
        return summary(touched, candidateCount);
    }

    /** Whether the identity values of the inserted rows are still valid under the table's latest metadata. */
    public boolean ownsIdsIn(TableMetadata latest) {
        return ids.areOwnIn(latest);
    }

    /** Writes the change data files of the last plan. */
    public List<DataFile> recordChanges() {
        try (ChangeRecorder recorder = new ChangeRecorder(change, metadata, storage, resources)) {
            List<DataFile> files =
                    new ArrayList<>(staged.add(recorder.record(planned, Objects.requireNonNull(insertedFor), writing)));
            outputs.forEach(output -> files.addAll(output.changes()));
            return files;
        }
    }

    private static boolean isChangedOrMatched(FileChanges changes) {
        return changes.changesRows() || !changes.sourceRows.isEmpty();
    }

    /**
     * The changes of the candidates that have a changed or matched row. Results are cached, so no file is scanned
     * twice.
     */
    private List<FileChanges> find(List<DataFile> candidates) {
        List<DataFile> unseen = new ArrayList<>();
        List<FileChanges> changes = new ArrayList<>();
        for (DataFile file : candidates) {
            FileChanges known = found.get(file.key());
            if (known != null) {
                changes.add(known);
            } else if (!ruledOut.contains(file.key())) {
                unseen.add(file);
            }
        }
        for (FileChanges one : change.find(unseen, finding)) {
            if (isChangedOrMatched(one)) {
                held.add(one.file);
                found.put(one.file.key(), one);
                changes.add(one);
            } else {
                ruledOut.add(one.file.key());
            }
        }
        return changes;
    }

    /**
     * Drops the outputs that the new plan cannot reuse. Their input files must then be edited again, which invalidates
     * those files' other outputs, so it repeats until nothing changes.
     */
    private void forgetStale(List<FileChanges> touched, RoaringBitmap withheld) {
        edited.retainAll(touched.stream().map(one -> one.file.key()).collect(Collectors.toSet()));
        for (int before = -1; before != outputs.size(); ) {
            before = outputs.size();
            List<EditOutput> earlier = List.copyOf(outputs);
            outputs.clear();
            for (EditOutput output : earlier) {
                if (edited.containsAll(output.from()) && (!output.hasInserts() || withheld.equals(insertedFor))) {
                    outputs.add(output);
                } else {
                    output.from().forEach(edited::remove);
                    insertedFor = output.hasInserts() ? null : insertedFor;
                }
            }
        }
    }

    /** Edits files, and unless {@code withheld} is null writes the inserts too. */
    private void write(List<FileChanges> files, @Nullable RoaringBitmap withheld) {
        WriteSpec spec = WriteSpec.of(
                        writesVectors ? metadata : metadata.withProperty("delta.enableDeletionVectors", null))
                .withRowIds();
        try (TableWriter writer = new TableWriter(spec, storage, resources);
                ChangeRecorder recorder =
                        change.isRandom() && metadata.properties().changeDataFeed()
                                ? new ChangeRecorder(change, metadata, storage, resources)
                                : null;
                FileEdits edits = new FileEdits(change, spec, storage, staged, writer, recorder)) {
            outputs.addAll(edits.apply(files, writing));
            files.forEach(changes -> edited.add(changes.file.key()));
            if (withheld != null) {
                inserted = 0;
                change.insert(withheld, rows -> {
                    inserted += rows.size();
                    edits.insert(ids.number(rows));
                });
                insertedFor = withheld;
            }
            List<DataFile> changes = recorder == null ? List.of() : staged.add(recorder.finish());
            outputs.add(new EditOutput(
                    staged.add(writer.finish()), edits.filesWithMovedRows(), 0, withheld != null, changes));
        }
    }

    private Plan summary(List<FileChanges> touched, int filesRead) {
        List<DataFile> written = new ArrayList<>();
        List<DataFile> withNewVectors = new ArrayList<>();
        long copied = 0;
        for (EditOutput output : outputs) {
            output.files().forEach(file -> (file.deletionVector() == null ? written : withNewVectors).add(file));
            copied += output.rowsCopied();
        }
        RowCounts rows = new RowCounts(
                inserted,
                touched.stream().mapToLong(FileChanges::rowsUpdated).sum(),
                touched.stream().mapToLong(FileChanges::rowsDeleted).sum(),
                copied,
                touched.stream().mapToLong(one -> one.updatedWithoutSource).sum(),
                touched.stream().mapToLong(one -> one.deletedWithoutSource).sum(),
                filesRead
                        - (int) touched.stream()
                                .filter(one -> one.wholeFileRows >= 0)
                                .count());
        return new Plan(FileChanges.files(touched), written, withNewVectors, rows);
    }
}
