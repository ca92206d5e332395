package dev.silt.compaction.erase;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.vector.Input;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.OperationBuilder;
import dev.silt.table.commit.Control;
import dev.silt.table.operations.JavaRows;
import dev.silt.table.sql.Sql;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Deletes rows without recording their values, and removes as many of their traces as the table's retention allows now:
 * it rewrites the files that have deletion vectors, writes a checkpoint, cleans up the log and vacuums. The result says
 * what remains, and until when. Run it again then to finish.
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

    /** Starts an erasure. Without {@code where} or {@code keys} it deletes no row, and only finishes what is due. */
    public static Erasure of(DeltaTable table) {
        return new Erasure(table);
    }

    /** Erases the rows that meet a condition, with a parameter for each {@code ?}. The history gets none of its values. */
    public Erasure where(String text, @Nullable Object... parameters) {
        return where(Sql.expression(text, parameters));
    }

    /** Erases the rows that meet a condition. The history gets none of its values. */
    public Erasure where(Expression rows) {
        requireNoRowsYet();
        condition = rows;
        return this;
    }

    /** Erases the rows that equal one of these records or maps in all the columns that those have. Null equals nothing. */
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
     * Does the steps that can be done now. The delete conflicts as any other does. If a later step fails, the rows stay
     * deleted, and another run goes on from there.
     *
     * @throws BadInputException if the keys cannot be read, or have a column that the table lacks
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
