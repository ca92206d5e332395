package dev.silt.columnar.vector;

import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A group of rows, held as one {@link Vector} for each column. It is immutable, like its vectors. */
public final class Batch {
    /** The number of rows at which Silt's own sources end a batch. */
    public static final int TARGET_ROWS = 1 << 16;

    /** The size in bytes at which Silt's own sources end a batch. */
    public static final int TARGET_BYTES = 4 << 20;

    private final StructVector rows;
    private final @Nullable Origin origin;

    /** Tells where a row came from, for error messages. */
    @FunctionalInterface
    public interface Origin {
        /** Returns the place of a row, counted from 0 in its batch, such as {@code events.csv line 4812}. */
        String describe(int row);
    }

    /**
     * Creates a batch of {@code size} rows with no origin.
     *
     * @throws IllegalArgumentException unless there is one vector for each field, of that type and size
     */
    public Batch(StructType schema, int size, List<? extends Vector> columns) {
        this(new StructVector(schema, size, columns, null), null);
    }

    /**
     * Creates a batch whose columns are the fields of a struct vector.
     *
     * @throws IllegalArgumentException if a row of the struct is null
     */
    public Batch(StructVector rows, @Nullable Origin origin) {
        rows.require(rows.validity() == null, "no null row to be a batch");
        this.rows = rows;
        this.origin = origin;
    }

    /**
     * Creates a batch of one or more columns, with the size of the first.
     *
     * @throws IllegalArgumentException unless there is one vector for each field, of that type and of equal size
     */
    public static Batch of(StructType schema, Vector... columns) {
        return new Batch(schema, columns[0].size(), List.of(columns));
    }

    /** Returns the names and types of the columns. */
    public StructType schema() {
        return rows.structType();
    }

    /** Returns the number of rows. */
    public int size() {
        return rows.size();
    }

    /** Returns the columns, in schema order. */
    public List<Vector> columns() {
        return rows.fields();
    }

    /** Returns the column at this position in the schema, counted from 0. */
    public Vector column(int index) {
        return rows.field(index);
    }

    /**
     * Returns the top-level column with exactly this name.
     *
     * @throws IllegalArgumentException if there is none
     */
    public Vector column(String name) {
        int index = schema().indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException(
                    "The batch has no column \"" + name + "\", only " + schema().fieldNames() + ".");
        }
        return column(index);
    }

    /** Returns the rows as a struct vector whose fields are the columns, without copying. */
    public StructVector asStruct() {
        return rows;
    }

    /**
     * Returns one row as a map from column name to the Java value that {@link Vector#get} gives.
     *
     * @throws IndexOutOfBoundsException if there is no such row
     */
    public Map<String, @Nullable Object> row(int row) {
        return rows.value(Objects.checkIndex(row, size()));
    }

    /** Returns the estimated heap bytes of the rows. */
    public long bytes() {
        return rows.bytes(0, size());
    }

    /** Returns what describes the rows' places in error messages, or null if there is none. */
    public @Nullable Origin origin() {
        return origin;
    }

    /** Returns a batch of the same rows with another origin. */
    public Batch withOrigin(@Nullable Origin newOrigin) {
        return new Batch(rows, newOrigin);
    }

    /**
     * Returns a batch of only these columns, matched by exact name, with the same origin.
     *
     * @throws IllegalArgumentException if a column is missing or has another type
     */
    public Batch select(StructType columns) {
        return new Batch(
                new StructVector(
                        columns,
                        size(),
                        columns.fieldNames().stream().map(this::column).toList(),
                        null),
                origin);
    }

    /** Returns where a row came from, by the origin. Without one it is the row's number in this batch, from 1. */
    public String describe(int row) {
        return origin == null ? "row " + (row + 1) : origin.describe(row);
    }
}
