package dev.silt.compaction.verify;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.task.Resources;
import dev.silt.compaction.health.Figures;
import dev.silt.table.commit.Control;
import dev.silt.table.deletes.DeletedRows;
import dev.silt.table.log.LogAudit;
import dev.silt.table.log.TableState;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.DeletionVector;
import dev.silt.table.model.Fault;
import dev.silt.table.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a table's data, deletion vector and change files for verify and repair, in batches of a thousand. */
final class FileAudit {
    static final String GIVE_UP_ROWS =
            "Put it back from a backup, or restore a version without it. To give up its rows, move the data file out of the table's folder and run repair.";

    private static final int FILES_AT_ONCE = 1000;

    /** A deep run also ends a batch at this size, so that it reports progress and faults regularly. */
    private static final long DEEP_BYTES_AT_ONCE = 4L << 30;

    private final LogAudit audit;
    private final Storage storage;
    private final boolean deep;
    private final Resources resources;
    private final Consumer<Fault> faults;
    private final Consumer<DataFile> removable;
    private final List<Supplier<Checked>> waiting = new ArrayList<>();

    /** The sizes of the deletion-vector files that the waiting data files name. Many share one. */
    private final Map<String, Long> vectorFiles = new ConcurrentHashMap<>();

    private LongConsumer progress = done -> {};
    private long files;
    private long bytes;
    private long bytesChecked;
    private long rows;

    /**
     * The result of checking one file. {@code lost} is set if the file is missing and repair can remove it from the
     * table.
     */
    record Checked(List<Fault> faults, long rows, @Nullable DataFile lost) {
        static final Checked SOUND = new Checked(List.of(), 0, null);

        static Checked unrepairable(Fault.Kind kind, String path, String problem, String remedy) {
            return new Checked(List.of(new Fault(kind, path, problem, remedy, false)), 0, null);
        }
    }

    /** {@code removable} is told each missing data file whose fault is repairable. */
    FileAudit(LogAudit audit, boolean deep, Resources resources, Consumer<Fault> faults, Consumer<DataFile> removable) {
        this.audit = audit;
        this.storage = audit.log().storage();
        this.deep = deep;
        this.resources = resources;
        this.faults = faults;
        this.removable = removable;
    }

    /** Checks nothing if the latest version cannot be read. */
    void run(Control control) {
        TableState latest = audit.latest();
        if (latest == null) {
            return;
        }
        StoredSizes sizes = new StoredSizes(storage, latest.fileCount(), resources.workers());
        PageAudit pages = deep ? new PageAudit(latest.metadata(), storage, resources) : null;
        progress =
                done -> control.reportBytes("check files", Math.min(done, latest.sizeInBytes()), latest.sizeInBytes());
        audit.forEachDataFile(file -> add(file.size(), () -> checkData(file, latest, sizes, pages)));
        audit.forEachChangeFile((file, version) -> add(file.size(), () -> checkChanges(file, version, sizes, pages)));
        checkWaiting();
    }

    long files() {
        return files;
    }

    long bytes() {
        return bytes;
    }

    long rows() {
        return rows;
    }

    private void add(long size, Supplier<Checked> check) {
        files++;
        bytes += size;
        waiting.add(check);
        if (waiting.size() == FILES_AT_ONCE || (deep && bytes - bytesChecked > DEEP_BYTES_AT_ONCE)) {
            checkWaiting();
        }
    }

    private void checkWaiting() {
        for (Checked checked : resources
                .workers()
                .map(waiting.size(), index -> waiting.get(index).get())) {
            rows += checked.rows();
            checked.faults().forEach(faults);
            if (checked.lost() != null) {
                removable.accept(checked.lost());
            }
        }
        waiting.clear();
        vectorFiles.clear();
        bytesChecked = bytes;
        progress.accept(bytes);
    }

    private Checked checkData(DataFile file, TableState latest, StoredSizes sizes, @Nullable PageAudit pages) {
        String path = file.storagePath();
        long size = sizes.of(path, file.size());
        if (size == StoredSizes.MISSING) {
            return missing(file, latest, sizes);
        } else if (size != file.size()) {
            return Checked.unrepairable(Fault.Kind.DATA_FILE, path, wrongSize(size, file.size()), GIVE_UP_ROWS);
        }
        Checked vector =
                file.deletionVector() == null ? Checked.SOUND : checkVector(file, file.deletionVector(), sizes);
        return pages == null || !vector.faults().isEmpty() ? vector : pages.checkData(file);
    }

    private Checked missing(DataFile file, TableState latest, StoredSizes sizes) {
        long live = LostFiles.liveRows(file);
        String problem = "The data file is missing" + (live < 0 ? "." : ", with " + Figures.count(live, "row") + ".");
        String repairBlocker = null;
        if (!audit.isLatestSound()) {
            repairBlocker = "Once the log is sound, repair can remove it from the table instead.";
        } else if (latest.metadata().properties().appendOnly()) {
            repairBlocker = "Once delta.appendOnly is false, repair can remove it from the table instead.";
        } else if (!file.path().equals(file.storagePath()) && sizes.of(file.path()) == file.size()) {
            repairBlocker = "It is there as " + file.path()
                    + ", a name that its writer did not escape in the log, so renaming that will do.";
        }
        String remedy = "Put it back from a backup. "
                + Objects.requireNonNullElse(repairBlocker, "Otherwise repair removes it from the table.");
        return new Checked(
                List.of(new Fault(Fault.Kind.DATA_FILE, file.storagePath(), problem, remedy, repairBlocker == null)),
                0,
                repairBlocker == null ? file : null);
    }

    private Checked checkVector(DataFile file, DeletionVector vector, StoredSizes sizes) {
        String path = file.storagePath();
        try {
            String stored = DeletedRows.storagePath(vector);
            if (stored != null) {
                path = stored;
                long size = vectorFiles.computeIfAbsent(stored, sizes::of);
                long end = DeletedRows.endInFile(vector);
                if (size < end) {
                    String problem = size == StoredSizes.MISSING
                            ? "is missing."
                            : "ends at byte " + end + ", but the file has " + size + ".";
                    return Checked.unrepairable(
                            Fault.Kind.DELETION_VECTOR,
                            path,
                            "The deletion vector of " + file.storagePath() + " " + problem,
                            GIVE_UP_ROWS);
                }
            }
            if (deep) {
                DeletedRows.of(file, storage);
            }
            return Checked.SOUND;
        } catch (IllegalArgumentException e) {
            return Checked.unrepairable(
                    Fault.Kind.DELETION_VECTOR,
                    path,
                    "The log names a deletion vector that cannot be found: " + e.getMessage() + ".",
                    GIVE_UP_ROWS);
        } catch (DamagedTableException e) {
            return Checked.unrepairable(Fault.Kind.DELETION_VECTOR, path, PageAudit.relative(e, storage), GIVE_UP_ROWS);
        }
    }

    private Checked checkChanges(ChangeFile file, long version, StoredSizes sizes, @Nullable PageAudit pages) {
        long size = sizes.of(file.storagePath(), file.size());
        String problem;
        if (size != file.size()) {
            problem = size == StoredSizes.MISSING ? "The change file is missing." : wrongSize(size, file.size());
        } else {
            problem = pages == null ? null : pages.problemOfChanges(file);
        }
        return problem == null
                ? Checked.SOUND
                : Checked.unrepairable(
                        Fault.Kind.CHANGE_FILE,
                        file.storagePath(),
                        problem,
                        "Put it back from a backup, or read the change feed from version " + (version + 1)
                                + " on. The table's rows do not depend on it.");
    }

    private static String wrongSize(long stored, long logged) {
        return "The file has " + stored + " bytes, but the log says " + logged + ".";
    }
}
