package dev.silt.bench.shape;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.LongBuilder;
import dev.silt.columnar.vector.StructBuilder;
import io.delta.kernel.types.StructType;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Cuts the rows that a subclass appends into batches of Silt's usual size. */
abstract class Generator implements BatchSource {
    static final long MILLIS_PER_DAY = 86_400_000;
    static final long FIRST_DAY = LocalDate.of(2026, 3, 2).toEpochDay();
    private static final int DAYS = 4;

    final SplittableRandom random;
    private final StructType schema;
    private final long rows;
    private long made;
    private int capacity = 1024;

    Generator(StructType schema, long rows) {
        this(schema, rows, 42);
    }

    Generator(StructType schema, long rows, long seed) {
        this.random = new SplittableRandom(seed);
        this.schema = schema;
        this.rows = rows;
    }

    /** Appends one value to each field. */
    abstract void appendRow(long row, StructBuilder fields);

    @Override
    public final StructType schema() {
        return schema;
    }

    @Override
    public final @Nullable Batch next() {
        if (made == rows) {
            return null;
        }
        StructBuilder builder = new StructBuilder(schema, capacity);
        long end = Math.min(rows, made + Batch.TARGET_ROWS);
        while (made < end && (builder.size() % 64 != 0 || builder.bytes() < Batch.TARGET_BYTES)) {
            appendRow(made++, builder);
            builder.endStruct();
        }
        capacity = builder.size() + 128;
        return new Batch(builder.build(), null);
    }

    @Override
    public final double progress() {
        return (double) made / rows;
    }

    /** A time that rises with the row, by uneven steps, over four days. */
    final long millis(long row) {
        return FIRST_DAY * MILLIS_PER_DAY + (long) ((row + random.nextDouble()) * DAYS * MILLIS_PER_DAY / rows);
    }

    final boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    /** A number below {@code bound}, with small ones the most common. */
    final int skewed(int bound) {
        double uniform = random.nextDouble();
        return (int) (uniform * uniform * uniform * bound);
    }

    final String skewed(List<String> values) {
        return values.get(skewed(values.size()));
    }

    static LongBuilder longs(StructBuilder fields, int index) {
        return (LongBuilder) fields.field(index);
    }

    static BytesBuilder strings(StructBuilder fields, int index) {
        return (BytesBuilder) fields.field(index);
    }
}
