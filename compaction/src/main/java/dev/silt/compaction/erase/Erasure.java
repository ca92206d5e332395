package dev.silt.compaction.erase;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.Input;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.commit.Control;
import dev.silt.table.operations.JavaRows;
import dev.silt.table.sql.Sql;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Deletes rows and physically removes their values from the table's folder, as a data protection request requires.
 *
 * <p>After the delete, it rewrites the files that have deletion vectors, writes a checkpoint, cleans up the log and
 * vacuums, as far as the table's retention allows now. The result says where values may remain, and until when. Run it
 * again after that time to finish.
 *
 * <pre>{@code Erasure.of(table).where("email = ?", email).run();}</pre>
 */
public final class Erasure extends OperationBuilder<Erasure> {
    private final DeltaTable table;
    private @Nullable Expression condition;
    private @Nullable Input keys;

    private Erasure(DeltaTable table) {
        this.table = table;
    }

    /**
     * Starts an erasure. Without {@code where} or {@code keys} it deletes no row, and only continues the clean-up of
     * earlier erasures. Only one call of {@code where} or {@code keys} is allowed, and a second throws
     * {@link InvalidCallException}.
     */
    public static Erasure of(DeltaTable table) {
        return new Erasure(table);
    }

    /**
     * Erases the rows that meet a SQL condition, with a parameter for each {@code ?}. The condition's values are not
     * recorded in the table's history.
     */
    public Erasure where(String text, @Nullable Object... parameters) {
        return where(Sql.expression(text, parameters));
    }

    /** Erases the rows that meet a condition. The condition's values are not recorded in the table's history. */
    public Erasure where(Expression rows) {
        requireNoRowsYet();
        condition = rows;
        return this;
    }

    /**
     * Erases the rows that match one of these records or maps in every column that the record or map has. A null
     * matches nothing.
     */
    public Erasure keys(Iterable<?> rows) {
        return keys(JavaRows.forMerge(rows));
    }

    /** As {@link #keys(Iterable)}, for the rows of an input such as a CSV file. */
    public Erasure keys(Input rows) {
        requireNoRowsYet();
        keys = rows;
        return this;
    }

    /**
     * Deletes the rows, and does the clean-up that the retention allows now. The delete handles concurrent commits as
     * any other delete does. If a later step fails, the rows stay deleted, and another run continues from there.
     *
     * @throws BadInputException if the keys cannot be read, or have a column that the table lacks
     * @throws InvalidCallException if the condition is not valid for the table, or a key is a variant
     * @throws ConflictException if the table is dropped or replaced meanwhile
     * @throws StorageException if the store fails
     */
    public ErasureResult run() {
        Control control = Internals.start(this, "erasure", table);
        try {
            return new ErasureSteps(table, control).run(condition, keys);
        } catch (CancellationException e) {
            throw control.explain(e, "What it had committed stays, and the next run goes on from there.");
        }
    }

    private void requireNoRowsYet() {
        if (condition != null || keys != null) {
            throw new InvalidCallException("An erasure takes one condition or one input of keys.");
        }
    }
}
