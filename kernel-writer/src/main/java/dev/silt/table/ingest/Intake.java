package dev.silt.table.ingest;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.masks.MaskedErrors;
import dev.silt.table.masks.Masking;
import dev.silt.table.masks.RowMasks;
import dev.silt.table.model.TableMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads, masks and checks the rows of an append call on the caller's thread. It uses the cached schema, and reloads the
 * table only for rows that do not fit it or that add columns.
 */
final class Intake {
    private final TableLog log;
    private final long mostBytes;
    private final Masking masking;
    private volatile CachingFitter fitting;
    private volatile Masks masks;

    /** What masks rows for one version of the table's metadata. */
    private record Masks(TableMetadata table, RowMasks rows) {}

    /** {@code mostBytes} limits the rows of one call. */
    Intake(TableLog log, CachingFitter fitting, Masking masking, long mostBytes) {
        this.log = log;
        this.fitting = fitting;
        this.masking = masking;
        masks = new Masks(fitting.table(), masking.rows(fitting.table()));
        this.mostBytes = mostBytes;
    }

    /** The newest version that this process has seen. */
    TableState recent() {
        return Objects.requireNonNullElseGet(log.recent(), log::latest);
    }

    /** {@code repeatable} says whether the input can be opened a second time. */
    PendingRows take(Input rows, boolean repeatable, @Nullable OffsetRange range) {
        try {
            return readAndFit(rows, repeatable, range);
        } catch (SiltException e) {
            throw MaskedErrors.hide(e, log.recent(), List.of());
        }
    }

    private PendingRows readAndFit(Input rows, boolean repeatable, @Nullable OffsetRange range) {
        CachingFitter known = fitting();
        List<Batch> given = null;
        try {
            given = read(rows, known);
            return fit(given, known, range);
        } catch (BadInputException misfit) {
            // Another writer may have added the column, or widened its type.
            reload();
            CachingFitter latest = fitting();
            if (latest.table().equals(known.table())) {
                throw misfit;
            } else if (repeatable) {
                return fit(read(rows, latest), latest, range);
            } else if (given == null) {
                throw misfit;
            }
            return fit(given, latest, range);
        }
    }

    /** As {@link Appenders#check}. */
    List<Batch> check(Input rows) {
        CachingFitter known = fitting();

        List<Batch> given = read(rows, known);
        fit(given, known, null);
        // Return the unconverted batches, whose origins still record which keys each row omitted.
        return given;
    }

    private List<Batch> read(Input rows, CachingFitter known) {
        List<Batch> batches = new ArrayList<>();
        long count = 0;
        long bytes = 0;
        try (Resources resources = log.resources().get();
                BatchSource source = rows.open(known.schema(), resources)) {
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                long first = count + 1;
                if (batch.size() > 0) {
                    batches.add(batch.origin() != null ? batch : batch.withOrigin(row -> "row " + (first + row)));
                }
                count += batch.size();
                bytes += batch.bytes();
                PendingRows.requireAtMost(mostBytes, bytes);
            }
        }
        return batches;
    }

    private List<Batch> masked(List<Batch> batches, TableMetadata table) {
        Masks current = masks;
        if (!current.table().equals(table)) {
            current = new Masks(table, masking.rows(table));
            masks = current;
        }
        return current.rows().apply(batches);
    }

    private PendingRows fit(List<Batch> raw, CachingFitter known, @Nullable OffsetRange range) {
        List<Batch> given = masked(raw, known.table());
        if (!known.mustGrowFor(given)) {
            return PendingRows.of(given, range, known, mostBytes);
        }
        // Reload, because if another writer has added these columns already, its types must be used.
        reload();
        TableState state = recent();
        given = masked(raw, state.metadata());
        synchronized (this) {
            CachingFitter grown = fitting.following(state.metadata()).grownFor(given, state, log);
            PendingRows call = PendingRows.of(given, range, grown, mostBytes);
            fitting = grown;
            return call;
        }
    }

    private CachingFitter fitting() {
        TableMetadata metadata = recent().metadata();
        CachingFitter current = fitting;
        if (current.table().equals(metadata)) {
            return current;
        }
        synchronized (this) {
            current = fitting.following(metadata);
            fitting = current;
            return current;
        }
    }

    private void reload() {
        try {
            log.latest();
        } catch (StorageException outage) {
            // Go on with the cached schema. The next commit will meet the same failure and report it.
        }
    }
}
