package dev.silt.table.ingest;

import dev.silt.columnar.vector.Batch;
import dev.silt.table.commit.Commit;
import dev.silt.table.log.TableState;
import java.util.List;
import java.util.function.Consumer;

/** What an appender does with the rows of one commit. */
interface Sink {
    /** Refuses a table that it cannot store rows in. */
    default void checkTable(TableState state) {
        state.checkWritable();
    }

    /** Refuses rows that fit the table but not this sink. Many threads call it. */
    default void checkRows(Batch rows) {}

    /**
     * Makes one commit, and returns its version.
     *
     * @param rows batches that fit {@code base}, oldest first
     * @param amend adds the offsets and the upkeep to each commit that is tried
     */
    long store(TableState base, List<Batch> rows, Consumer<Commit> amend);
}
