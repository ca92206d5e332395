package dev.silt.cli;

import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A table whose width, sparseness, value size and nesting are drawn from a seed. Each cell follows from its column, its
 * row's id and that row's version, so rows can be made and checked without being kept.
 */
final class DrawnTable {
    /** The columns {@code id}, {@code part} and {@code spread} come first. */
    static final int KEYS = 3;

    /** Rows are made in runs of this many ids, within which a column of blocks is null, constant or full. */
    private static final int BLOCKS = 8;

    /** The work of a table is bounded in cells that are not null or constant, in all cells, and in bytes. */
    private static final int FULL_CELLS = 500_000;

    private static final int ALL_CELLS = 20_000_000;
    private static final int LARGE_BYTES = 100 << 20;

    final int rows;
    final StructType schema;
    private final long seed;
    private final int nesting;
    private final int partitions;
    private final int largestValue;
    private final int rowsPerLargeValue;
    private final List<Fill> fills = new ArrayList<>();

    enum Fill {
        ABSENT,
        NULL,
        CONSTANT,
        SPARSE,
        BLOCKS,
        FULL
    }

    DrawnTable(long seed, int mostValueBytes) {
        this.seed = seed;
        Random random = new Random(Dictionary.mix(seed));
        int width = pick(random, 5, 60, 600, 3000);
        nesting = pick(random, 0, 0, 2, 5, 50);
        double filledShare = 1.0 / pick(random, 1, 10, 300);
        largestValue = Math.min(mostValueBytes, pick(random, 10, 10, 50_000, 1 << 20, Integer.MAX_VALUE));
        partitions = pick(random, 1, 1, 3, 20);
        List<StructField> fields = new ArrayList<>();
        long cellsPerRow = KEYS;
        for (String key : List.of("id", "part", "spread")) {
            fields.add(new StructField(key, LongType.LONG, true));
            fills.add(Fill.FULL);
        }
        // The large values have a column of their own, so that no row has two.
        fields.add(new StructField("large", StringType.STRING, true));
        fills.add(Fill.FULL);
        for (int column = 0; column < width; column++) {
            int depth = random.nextInt(width) < 4 ? nesting : random.nextInt(20) == 0 ? Math.min(nesting, 2) : 0;
            Fill fill = Fill.values()[random.nextInt(3) + (random.nextDouble() < filledShare ? 3 : 0)];
            fields.add(new StructField("c" + column, type(random, depth), true));
            fills.add(fill);
            boolean isFree = fill.compareTo(Fill.CONSTANT) < 0 || (fill == Fill.CONSTANT && depth == 0);
            cellsPerRow += isFree ? 0 : 1 + 3L * depth;
        }
        schema = new StructType(fields);
        rows = (int) Math.max(BLOCKS, Math.min(FULL_CELLS / cellsPerRow, ALL_CELLS / width) / BLOCKS * BLOCKS);
        rowsPerLargeValue = (int) (1 + (long) rows * largestValue / (LARGE_BYTES / (1 + width / 200)));
    }

    @Override
    public String toString() {
        return "seed " + seed + ": " + rows + " rows, " + schema.length() + " columns, " + nesting + " levels, "
                + partitions + " partitions, values of up to " + largestValue + " bytes";
    }

    /** The rows with these ids, which must rise. Version 0 leaves out the absent columns, and version 1 fills all. */
    BatchSource source(long[] ids, int version) {
        int[] columns = IntStream.range(0, schema.length())
                .filter(column -> version > 0 || fills.get(column) != Fill.ABSENT)
                .toArray();
        StructType given =
                new StructType(Arrays.stream(columns).mapToObj(schema::at).toList());
        return new BatchSource() {
            private int from;

            @Override
            public StructType schema() {
                return given;
            }

            @Override
            public Batch next() {
                if (from == ids.length) {
                    return null;
                }
                int to = from;
                for (long bytes = 0;
                        to < ids.length && bytes < Batch.TARGET_BYTES && block(ids[to]) == block(ids[from]);
                        to++) {
                    bytes += largeLength(ids[to]) + (version > 0 ? 16L * columns.length : 16);
                }
                long[] taken = Arrays.copyOfRange(ids, from, to);
                from = to;
                return new Batch(
                        given,
                        taken.length,
                        Arrays.stream(columns)
                                .mapToObj(column -> vector(column, taken, version))
                                .toList());
            }
        };
    }

    /** Whether all rows of version 0 have the same value in a column. */
    boolean isConstant(int column) {
        return fills.get(column).compareTo(Fill.CONSTANT) <= 0;
    }

    /** The value of a cell. */
    Object cell(int column, long id, int version) {
        if (column <= KEYS) {
            return switch (column) {
                case 0 -> id;
                case 1 -> id % partitions;
                case 2 -> Dictionary.mix(id + version) >>> 40;
                default -> ((char) ('a' + (id + version) % 26) + "").repeat(largeLength(id)) + id;
            };
        }
        long own = Dictionary.mix(seed + Dictionary.mix(column));
        long hash = Dictionary.mix(own + 2 * id + version);
        DataType type = schema.at(column).getDataType();
        return switch (version > 0 ? Fill.FULL : fill(column, id)) {
            case CONSTANT -> value(type, fills.get(column) == Fill.BLOCKS ? own + block(id) : own);
            case SPARSE -> hash >>> 57 == 0 ? value(type, hash) : null;
            case FULL -> value(type, hash);
            default -> null;
        };
    }

    private Vector vector(int column, long[] ids, int version) {
        DataType type = schema.at(column).getDataType();
        if (version == 0 && fill(column, ids[0]).compareTo(Fill.CONSTANT) <= 0) {
            return Vector.repeat(type, cell(column, ids[0], 0), ids.length);
        }
        VectorBuilder values = VectorBuilder.of(type, ids.length);
        for (long id : ids) {
            values.appendObject(cell(column, id, version));
        }
        return values.build();
    }

    private Fill fill(int column, long id) {
        return fills.get(column) == Fill.BLOCKS
                ? List.of(Fill.NULL, Fill.NULL, Fill.CONSTANT, Fill.FULL)
                        .get((int) (Dictionary.mix(31L * column + block(id)) >>> 62))
                : fills.get(column);
    }

    private long block(long id) {
        return id / (rows / BLOCKS);
    }

    private int largeLength(long id) {
        return id % rowsPerLargeValue == 0 ? largestValue - (int) (id % 7) : 1;
    }

    private static DataType type(Random random, int depth) {
        if (depth == 0) {
            return List.of(LongType.LONG, DoubleType.DOUBLE, StringType.STRING, StringType.STRING, BooleanType.BOOLEAN)
                    .get(random.nextInt(5));
        }
        DataType inner = type(random, depth - 1);
        return switch (random.nextInt(4)) {
            case 0 -> new ArrayType(inner, true);
            case 1 -> new MapType(StringType.STRING, inner, true);
            default -> new StructType().add("n", LongType.LONG).add("inner", inner);
        };
    }

    private static Object value(DataType type, long hash) {
        long next = Dictionary.mix(hash + 1);
        if (next >>> 58 == 0) {
            return null;
        } else if (type instanceof StructType struct) {
            Map<String, Object> fields = new HashMap<>();
            fields.put("n", next >>> 60);
            fields.put("inner", value(struct.at(1).getDataType(), next));
            return fields;
        } else if (type instanceof ArrayType array) {
            return Collections.nCopies(
                    next >>> 58 == 1 ? 0 : next >>> 58 < 6 ? 2 : 1, value(array.getElementType(), next));
        } else if (type instanceof MapType map) {
            return Collections.singletonMap("k" + (next >>> 62), value(map.getValueType(), next));
        } else if (type instanceof StringType) {
            return Long.toHexString(next >>> (hash & 63));
        } else if (type instanceof BooleanType) {
            return next < 0;
        }
        return type instanceof LongType ? (Object) (next >> (hash & 63)) : (Object) ((double) (next >> 20) / 8);
    }

    private static int pick(Random random, int... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
