package dev.silt.table.commit;

import dev.silt.columnar.Internal;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.log.TableLog;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.Constraints;
import dev.silt.table.schema.IdentityColumn;
import dev.silt.table.schema.IdentityColumns;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Generates the identity column values (ids) of one writer's new rows. Ids are reserved in blocks, each by an
 * {@link IdReservation}, before the rows are written. The first block is exactly what the first batch needs, so small
 * writes leave no gaps. Later blocks grow, so large writes need few reservations. Not thread-safe.
 */
@Internal
public final class IdentityValues {
    /** A block has this many ids for each one that the writer has used so far. */
    private static final int GROWTH = 3;

    private static final long LARGEST_BLOCK = 1 << 26;

    private final TableLog log;
    private final Control control;
    private final List<Counter> counters = new ArrayList<>();
    private final @Nullable Constraints constraints;
    private final HighWaterMarkWatcher watch;
    private boolean anyGiven;

    /** The ids of one column. */
    private static final class Counter {
        final int index;

        /** Whether the writer's own commit defines the column, so that its ids need no reservation. */
        final boolean isNew;

        /** The column with its high-water mark at the furthest id in the rows so far. */
        IdentityColumn used;

        /** The column with its high-water mark at the last id of the current block. */
        IdentityColumn reserved;

        long generated;

        Counter(int index, IdentityColumn column, boolean isNew) {
            this.index = index;
            this.isNew = isNew;
            used = isNew ? column : column.withMark(null);
            reserved = column.withMark(null);
        }
    }

    /**
     * Prepares to generate ids for rows that have the schema of {@code written}.
     *
     * @param ofTable the metadata that the table has now, or null if there is no table yet
     */
    public IdentityValues(TableLog log, Control control, TableMetadata written, @Nullable TableMetadata ofTable) {
        this.log = log;
        this.control = control;
        watch = new HighWaterMarkWatcher(log);
        for (IdentityColumn column : IdentityColumns.of(written)) {
            boolean isNew = ofTable == null || IdentityColumns.find(column, IdentityColumns.of(ofTable)) == null;
            counters.add(new Counter(written.schema().indexOf(column.name()), column, isNew));
        }
        constraints = counters.isEmpty() ? null : Constraints.withIds(written);
    }

    /** The batches of a source, each {@linkplain #number numbered}. Closing the result closes the source. */
    public BatchSource numbered(BatchSource fitted) {
        return counters.isEmpty()
                ? fitted
                : new BatchSource() {
                    @Override
                    public StructType schema() {
                        return fitted.schema();
                    }

                    @Override
                    public @Nullable Batch next() {
                        Batch batch = fitted.next();
                        return batch == null ? null : number(batch);
                    }

                    @Override
                    public double progress() {
                        return fitted.progress();
                    }

                    @Override
                    public void close() {
                        fitted.close();
                    }
                };
    }

    /** The rows with a new id for each null in an identity column, checked against the constraints that read ids. */
    public Batch number(Batch fitted) {
        if (constraints == null) {
            return fitted;
        }
        List<Vector> columns = new ArrayList<>(fitted.columns());
        List<Counter> lacking = new ArrayList<>();
        List<IdReservation.Request> requests = new ArrayList<>();
        for (Counter counter : counters) {
            LongVector given = (LongVector) columns.get(counter.index);
            int needed = given.nullCount();
            anyGiven |= needed < given.size();
            counter.used = counter.used.past(given);
            if (counter.used.idsUpTo(counter.reserved) < needed) {
                long wanted = Math.max(needed, Math.min(LARGEST_BLOCK, GROWTH * counter.generated));
                IdReservation.Request request =
                        new IdReservation.Request(counter.used, counter.reserved, needed, wanted);
                if (counter.isNew) {
                    counter.reserved =
                            IdReservation.block(counter.used, request).to();
                } else {
                    lacking.add(counter);
                    requests.add(request);
                }
            }
        }
        reserve(lacking, requests);
        for (Counter counter : counters) {
            columns.set(counter.index, fill((LongVector) columns.get(counter.index), counter));
        }
        Batch numbered = new Batch(new StructVector(fitted.schema(), fitted.size(), columns, null), fitted.origin());
        constraints.check(numbered);
        return numbered;
    }

    /** Whether some row came with an id of its own. */
    public boolean anyGiven() {
        return anyGiven;
    }

    /**
     * Whether the generated ids are still unique in a later version of the table. They may not be if Spark has replaced
     * the table and so reset a high-water mark, or another writer has defined and filled the same new column first.
     */
    public boolean areOwnIn(TableMetadata latest) {
        for (Counter counter : counters) {
            IdentityColumn column = IdentityColumns.find(counter.reserved, IdentityColumns.of(latest));
            if (column != null
                    && counter.generated > 0
                    && (counter.isNew ? column.mark() != null : column.idsUpTo(counter.reserved) > 0)) {
                return false;
            }
        }
        return !watch.hasGoneBack();
    }

    /** Makes the commit raise the high-water marks past its ids, and conflict unless {@link #areOwnIn} holds. */
    public void addTo(Commit commit) {
        if (!counters.isEmpty()) {
            commit.ids(counters.stream().map(counter -> counter.used).toList(), this::areOwnIn);
        }
    }

    private void reserve(List<Counter> lacking, List<IdReservation.Request> requests) {
        List<IdReservation.Block> blocks =
                requests.isEmpty() ? List.of() : IdReservation.commit(log, control, requests, watch);
        for (int i = 0; i < blocks.size(); i++) {
            Counter counter = lacking.get(i);
            IdReservation.Block block = blocks.get(i);
            // If nobody else has reserved meanwhile, the new block continues the old one, whose rest is used first.
            if (counter.reserved.mark() == null || counter.reserved.idsUpTo(block.from()) > 0) {
                counter.used = block.from();
            }
            counter.reserved = block.to();
        }
    }

    private static LongVector fill(LongVector given, Counter counter) {
        int count = given.nullCount();
        if (count == 0) {
            return given;
        }
        long[] ids = new long[given.size()];
        long next = counter.used.nextId();
        long step = counter.used.step();
        for (int row = 0; row < ids.length; row++) {
            if (given.isNull(row)) {
                ids[row] = next;
                next += step;
            } else {
                ids[row] = given.getLong(row);
            }
        }
        counter.used = counter.used.take(count);
        counter.generated += count;
        return LongVector.of(LongType.LONG, ids);
    }
}
