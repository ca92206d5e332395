package dev.silt.table.dml;

import dev.silt.columnar.eval.Evaluator;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.commit.Commit;
import dev.silt.table.deletedkeys.DeletedKeyStore;
import dev.silt.table.deletedkeys.KeyEvent;
import dev.silt.table.deletedkeys.KeyFile;
import dev.silt.table.log.TableState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Keeps a sequenced merge from inserting a row that is not later than a recorded delete of its key, and records the
 * merge's own deletes. On a retry after a conflict it searches only the key files that are new. All bitmaps here hold
 * row numbers in the source.
 */
final class RememberedDeletes implements AutoCloseable {
    private static final int BYTES_PER_EVENT = 80;
    private static final int BUDGET_SHARES = 8;

    private final MergeSource source;
    private final EventKeys keys;
    private final @Nullable Evaluator deleteWhen;
    private final DeletedKeyStore store;
    private final Resources resources;
    private final MemoryBudget.Reservation reservation;
    private final int mostEvents;

    private String salt = "";
    private RoaringBitmap lookedUp = new RoaringBitmap();
    private final Map<KeyFile, RoaringBitmap> superseded = new HashMap<>();
    /** The events of the rows that were looked up, if memory holds them all. */
    private @Nullable List<KeyEvent> heldEvents;

    private @Nullable RoaringBitmap deleteRows;
    private RoaringBitmap recorded = new RoaringBitmap();
    private final List<KeyFile> written = new ArrayList<>();

    /** {@code deleteWhen} is the condition that makes a source row a delete, if the merge has one. */
    RememberedDeletes(
            MergeSource source,
            EventKeys keys,
            @Nullable Evaluator deleteWhen,
            DeletedKeyStore store,
            Resources resources) {
        this.source = source;
        this.keys = keys;
        this.deleteWhen = deleteWhen;
        this.store = store;
        this.resources = resources;
        reservation = resources.budget().reserve();
        mostEvents = (int) Math.max(1, Math.min(1 << 24, resources.budget().total() / BUDGET_SHARES / BYTES_PER_EVENT));
    }

    /**
     * Writes this merge's new deletes to key files, and returns the source rows that a recorded delete supersedes.
     *
     * @param matched the source rows that have a match in {@code state}
     * @param deleting those of them that delete their match
     */
    RoaringBitmap plan(TableState state, RoaringBitmap matched, RoaringBitmap deleting) {
        List<KeyFile> files = store.load(state);
        RoaringBitmap absent = source.allBut(matched);
        RoaringBitmap deletes = RoaringBitmap.or(RoaringBitmap.and(absent, deleteRows()), deleting);
        if ((!files.isEmpty() || !deletes.isEmpty()) && !store.salt().equals(salt)) {
            salt = store.salt();
            lookedUp = new RoaringBitmap();
            recorded = new RoaringBitmap();
        }
        RoaringBitmap late = superseded(absent, files);
        deletes.andNot(late);
        if (deletes.isEmpty() || !deletes.equals(recorded)) {
            recorded = deletes;
            written.clear();
            forEachRun(deletes, events -> written.add(store.write(events)));
        }
        return late;
    }

    /** Adds the last plan to its commit, and returns the paths of the files that the commit then needs. */
    List<String> addTo(Commit commit, TableState base) {
        return store.addTo(commit, base, written);
    }

    @Override
    public void close() {
        reservation.close();
    }

    private RoaringBitmap superseded(RoaringBitmap rows, List<KeyFile> files) {
        if (!lookedUp.contains(rows)) {
            lookedUp = rows;
            superseded.clear();
            heldEvents = null;
        }
        List<KeyFile> unseen =
                files.stream().filter(file -> !superseded.containsKey(file)).toList();
        unseen.forEach(file -> superseded.put(file, new RoaringBitmap()));
        if (heldEvents != null) {
            lookUp(heldEvents, unseen);
        } else if (!unseen.isEmpty()) {
            forEachRun(lookedUp, events -> {
                heldEvents = lookedUp.getCardinality() <= mostEvents ? events : null;
                lookUp(events, unseen);
            });
        }
        RoaringBitmap late = new RoaringBitmap();
        files.forEach(file -> late.or(superseded.get(file)));
        late.and(rows);
        return late;
    }

    private void lookUp(List<KeyEvent> events, List<KeyFile> files) {
        resources.workers().forEach(files.size(), i -> {
            RoaringBitmap rows = Objects.requireNonNull(superseded.get(files.get(i)));
            store.superseded(events, files.get(i)).forEach(event -> rows.add((int) event.tag()));
        });
    }

    private RoaringBitmap deleteRows() {
        if (deleteRows == null) {
            deleteRows = new RoaringBitmap();
            for (int part = 0; deleteWhen != null && part < source.parts(); part++) {
                for (int row : deleteWhen.matches(source.load(part).rows())) {
                    deleteRows.add(source.first(part) + row);
                }
            }
        }
        return deleteRows;
    }

    /** Passes on the events of some rows in sorted runs, each as long as memory allows. */
    private void forEachRun(RoaringBitmap rows, Consumer<List<KeyEvent>> out) {
        for (RoaringBitmap rest = rows.clone(); !rest.isEmpty(); ) {
            RoaringBitmap run = rest.limit(mostEvents);
            rest.andNot(run);
            reservation.resize(
                    (long) BYTES_PER_EVENT * (run.getCardinality() + (heldEvents == null ? 0 : heldEvents.size())));
            List<KeyEvent> events = new ArrayList<>(run.getCardinality());
            source.forEachBatch(run, (part, numbers) -> {
                resources.workers().checkCancelled();
                Batch batch = RowNumbers.gather(part.rows(), numbers);
                keys.hash(batch, row -> part.first() + numbers[row], salt, events::add);
            });
            events.sort(KeyEvent.BY_HASH);
            if (!events.isEmpty()) {
                out.accept(events);
            }
        }
    }
}
