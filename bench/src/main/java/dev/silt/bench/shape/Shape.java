package dev.silt.bench.shape;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;

/** A kind of table. At scale 1 each has the rows that the published figures are for. */
public enum Shape {
    IOT(10_000_000, Iot::new, "dt", List.of("device_id", "ts")),
    LINEITEM(LineItems.ROWS_AT_SCALE_ONE, LineItems::new, "l_returnflag", List.of("l_shipdate", "l_partkey")),
    LOGS(1_500_000, Logs::new, "dt", List.of("service", "ts")),
    WIDE(300_000, Wide::new, "region", List.of("account_id", "id"));

    private final long rowsAtScaleOne;

    @SuppressWarnings("ImmutableEnumChecker")
    private final LongFunction<Generator> generator;

    private final String partitionColumn;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> sortColumns;

    Shape(long rowsAtScaleOne, LongFunction<Generator> generator, String partitionColumn, List<String> sortColumns) {
        this.rowsAtScaleOne = rowsAtScaleOne;
        this.generator = generator;
        this.partitionColumn = partitionColumn;
        this.sortColumns = sortColumns;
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

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
