package dev.silt.table.ingest;

import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Operation;
import dev.silt.table.commit.Transaction;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.FittedSource;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.function.UnaryOperator;

/** How an appender writes the rows of one commit: by appending or by upserting them. */
interface Sink {
    /** The operation that stores one commit's rows. Its plan is never null. */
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

    /** Those of an input's columns that belong in the table, whether it has them yet or not. */
    default StructType storedColumns(StructType input, StructType table) {
        return input;
    }

    /**
     * Checks batches of one schema, each with an origin, and turns them into what {@link #start} takes. Many threads
     * call it.
     */
    default UnaryOperator<Batch> fitter(StructType input, TableMetadata table) {
        return new FittedSource(BatchSource.of(input, List.of()), table)::fit;
    }

    /** Whether its plans depend on the table's rows, so that they must not start from a cached snapshot. */
    boolean readsRows();

    /** Starts to store rows in {@code base}, and to add their new columns to it. */
    Storing start(GroupRows rows, TableState base, Transaction transaction, Resources resources);
}
