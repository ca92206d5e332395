package dev.silt.table.ingest;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Operation;
import dev.silt.table.commit.Transaction;
import dev.silt.table.log.TableState;
import java.util.List;

/** What an appender does with the rows of one commit. */
interface Sink {
    /** The storing of some rows, whose plan is never null. */
    interface Storing extends Operation, AutoCloseable {
        @Override
        Commit plan(TableState snapshot);

        @Override
        default void close() {}
    }

    /** Refuses a table that it cannot store rows in. */
    default void checkTable(TableState state) {
        state.checkWritable();
    }

    /** Refuses rows that fit the table but not this sink. Many threads call it. */
    default void checkRows(Batch rows) {}

    /** Whether its plans depend on the table's rows, so that they must not start from a cached snapshot. */
    boolean readsRows();

    /** Starts to store batches that fit {@code base}, oldest first. */
    Storing start(List<Batch> rows, TableState base, Transaction transaction, Resources resources);
}
