package dev.silt.bench.shape;

import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.StructBuilder;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructType;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The last column of rows that no code was tuned to. The others are an id, a partition, a device and a value. */
public enum Payload {
    SHORT_TEXT("STRING"),
    LONG_TEXT("STRING"),
    NESTED("STRUCT<a: ".repeat(12) + "ARRAY<MAP<STRING, ARRAY<BIGINT>>>" + ">".repeat(12)),
    MOSTLY_NULL(IntStream.range(0, 40)
            .mapToObj(i -> "f" + i + (i % 2 == 0 ? ": BIGINT" : ": STRING"))
            .collect(Collectors.joining(", ", "STRUCT<", ">")));

    private static final int DEVICES = 1000;
    private static final int LONG_TEXT_BYTES = 4000;

    private final String type;

    Payload(String type) {
        this.type = type;
    }

    public StructType schema() {
        return Sql.schema("id BIGINT, part BIGINT, device STRING, value DOUBLE, payload " + type);
    }

    /** Rows whose ids rise from {@code first} by {@code step}, dealt out to the partitions in turn. */
    public BatchSource rows(long first, long step, long count, int partitions, long seed) {
        return new Generator(schema(), count, seed + first) {
            @Override
            void appendRow(long row, StructBuilder fields) {
                long id = first + row * step;
                longs(fields, 0).append(id);
                longs(fields, 1).append(id % partitions);
                strings(fields, 2).append("dev_" + random.nextInt(DEVICES));
                longs(fields, 3).appendDouble(random.nextInt(10_000) / 100.0);
                fields.field(4).appendObject(value(random));
            }
        };
    }

    private Object value(SplittableRandom random) {
        return switch (this) {
            case SHORT_TEXT -> "note " + random.nextInt(100);
            case LONG_TEXT -> {
                byte[] bytes = new byte[random.nextInt(LONG_TEXT_BYTES)];
                random.nextBytes(bytes);
                yield HexFormat.of().formatHex(bytes);
            }
            case NESTED -> {
                Object value = List.of(Map.of("k" + random.nextInt(50), List.of(random.nextLong(), 7L)), Map.of());
                for (int depth = 0; depth < 12; depth++) {
                    value = Map.of("a", value);
                }
                yield value;
            }
            case MOSTLY_NULL -> Map.of("f" + 2 * random.nextInt(20), random.nextLong(1000));
        };
    }
}
