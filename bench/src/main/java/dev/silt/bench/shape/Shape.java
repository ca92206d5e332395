package dev.silt.bench.shape;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A kind of table. At scale 1 each has the rows that the published figures are for. */
public final class Shape {
    public static final Shape IOT = new Shape("iot", 10_000_000, Iot::new, "dt", List.of("device_id", "ts"), Iot.EDITS);
    public static final Shape LINEITEM = new Shape(
            "lineitem",
            LineItems.ROWS_AT_SCALE_ONE,
            LineItems::new,
            "l_returnflag",
            List.of("l_shipdate", "l_partkey"),
            null);
    public static final Shape LOGS = new Shape("logs", 1_500_000, Logs::new, "dt", List.of("service", "ts"), null);
    public static final Shape WIDE = new Shape("wide", 300_000, Wide::new, "region", List.of("account_id", "id"), null);

    /** The shapes that are not drawn from a seed. */
    public static final List<Shape> FIXED = List.of(IOT, LINEITEM, LOGS, WIDE);

    private static final String SEED_PREFIX = "seed-";

    private final String name;
    private final long rowsAtScaleOne;
    private final LongFunction<Generator> generator;
    private final String partitionColumn;
    private final List<String> sortColumns;
    private final @Nullable Edits edits;

    private Shape(
            String name,
            long rowsAtScaleOne,
            LongFunction<Generator> generator,
            String partitionColumn,
            List<String> sortColumns,
            @Nullable Edits edits) {
        this.name = name;
        this.rowsAtScaleOne = rowsAtScaleOne;
        this.generator = generator;
        this.partitionColumn = partitionColumn;
        this.sortColumns = sortColumns;
        this.edits = edits;
    }

    /** The shape whose columns, their types, spreads and nulls, and its sort keys are drawn from a seed. */
    public static Shape drawn(long seed) {
        DrawnLayout layout = DrawnLayout.of(seed);
        return new Shape(
                SEED_PREFIX + seed,
                layout.rowsAtScaleOne(),
                rows -> new DrawnRows(layout, rows),
                DrawnLayout.PARTITION,
                layout.sortColumns(),
                layout.edits());
    }

    /**
     * The shape with a name such as {@code iot} or {@code seed-7}.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Shape named(String name) {
        if (name.matches(SEED_PREFIX + "\\d{1,18}")) {
            return drawn(Long.parseLong(name.substring(SEED_PREFIX.length())));
        }
        return FIXED.stream()
                .filter(shape -> shape.name.equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("The shapes are " + FIXED + ", and seed-N for any number N."));
    }

    public long rows(double scale) {
        return Math.max(1, Math.round(rowsAtScaleOne * scale));
    }

    /** Makes the rows as they are asked for, and keeps none. */
    public BatchSource stream(long rows) {
        return generator.apply(rows);
    }

    /** Makes all the rows. */
    public List<Batch> batches(long rows) {
        List<Batch> batches = new ArrayList<>();
        try (BatchSource source = stream(rows)) {
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                batches.add(batch);
            }
        }
        return batches;
    }

    public StructType schema() {
        return stream(1).schema();
    }

    public String partitionColumn() {
        return partitionColumn;
    }

    /** The order of a sorted write, all ascending. These columns have no nulls. */
    public List<String> sortColumns() {
        return sortColumns;
    }

    /** Whether it came from {@link #drawn}. */
    public boolean isDrawn() {
        return name.startsWith(SEED_PREFIX);
    }

    /** Whether it has {@link #edits}, which the jobs that change a table need. */
    public boolean hasEdits() {
        return edits != null;
    }

    /**
     * How the jobs change a table of this shape.
     *
     * @throws IllegalStateException unless it {@link #hasEdits}
     */
    public Edits edits() {
        if (edits == null) {
            throw new IllegalStateException("No job changes a table of " + name + ".");
        }
        return edits;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Shape shape && name.equals(shape.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
