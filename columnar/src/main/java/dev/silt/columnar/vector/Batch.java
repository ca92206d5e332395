package dev.silt.columnar.vector;

import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows held as one vector per column. Immutable, like its vectors. */
public final class Batch {
    /** The rows at which Silt's own sources end a batch. */
    public static final int TARGET_ROWS = 1 << 16;

    /** The bytes at which Silt's own sources end a batch. */
    public static final int TARGET_BYTES = 4 << 20;

    private final StructVector rows;
    private final @Nullable Origin origin;

    /** Tells where a row came from, for error messages. */
    @FunctionalInterface
    public interface Origin {
        /** A place such as {@code events.csv line 4812}. */
        String describe(int row);
    }

    public Batch(StructType schema, int size, List<? extends Vector> columns) {
        this(new StructVector(schema, size, columns, null), null);
    }

    public Batch(StructVector rows, @Nullable Origin origin) {
        rows.require(rows.validity() == null, "no null row to be a batch");
        this.rows = rows;
        this.origin = origin;
    }

    /** A batch of one or more columns. */
    public static Batch of(StructType schema, Vector... columns) {
        return new Batch(schema, columns[0].size(), List.of(columns));
    }

    public StructType schema() {
        return rows.structType();
    }

    public int size() {
        return rows.size();
    }

    public List<Vector> columns() {
        return rows.fields();
    }

    public Vector column(int index) {
        return rows.field(index);
    }

    /** The top-level column with exactly this name. */
    public Vector column(String name) {
        int index = schema().indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException(
                    "The batch has no column \"" + name + "\", only " + schema().fieldNames() + ".");
        }
        return column(index);
    }

    public StructVector asStruct() {
        return rows;
    }

    /** One row by column name, with the Java values of {@link Vector#get}. */
    public Map<String, @Nullable Object> row(int row) {
        return rows.value(Objects.checkIndex(row, size()));
    }

    /** The heap bytes of the rows. */
    public long bytes() {
        return rows.bytes(0, size());
    }

    public @Nullable Origin origin() {
        return origin;
    }

    public Batch withOrigin(@Nullable Origin newOrigin) {
        return new Batch(rows, newOrigin);
    }

    /** The columns of these names, which must have these types. */
    public Batch select(StructType columns) {
        return new Batch(
                new StructVector(
                        columns,
                        size(),
                        columns.fieldNames().stream().map(this::column).toList(),
                        null),
                origin);
    }

    /** Where a row came from: its origin, or else its number in this batch. */
    public String describe(int row) {
        return origin == null ? "row " + (row + 1) : origin.describe(row);
    }
}
