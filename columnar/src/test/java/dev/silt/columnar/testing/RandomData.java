package dev.silt.columnar.testing;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded schemas and batches, rich in edge values and in the shapes (runs, trends, few values) that encoders pick by. */
public final class RandomData {
    private static final double[] DOUBLES = {
        0.0,
        -0.0,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.MIN_VALUE,
        Double.MAX_VALUE,
        -1
    };
    private static final String[] PIECES = {
        "a", "b", "z", " ", "%20", "/", "é", "日本", "\uFFFD", "😀", "\"", "shared-prefix-of-some-length-"
    };
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private final Random random;

    private boolean notNullInCollections;

    public RandomData(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    public Random random() {
        return random;
    }

    /** Lets fields inside arrays and maps be NOT NULL, which Parquet allows and a table does not. */
    public RandomData withNotNullInCollections() {
        notNullInCollections = true;
        return this;
    }

    /** One to five columns named {@code c0}, {@code c1} and so on, nested up to {@code depth} levels. */
    public StructType schema(int depth) {
        return schema(depth, false);
    }

    private StructType schema(int depth, boolean allNullable) {
        StructType schema = new StructType();
        for (int i = 0, count = 1 + random.nextInt(5); i < count; i++) {
            schema = schema.add("c" + i, type(depth, allNullable), random.nextInt(4) > 0 || allNullable);
        }
        return schema;
    }

    public DataType type(int depth) {
        return type(depth, false);
    }

    private DataType type(int depth, boolean allNullable) {
        return switch (depth == 0 ? -1 : random.nextInt(6)) {
            case 0 -> schema(depth - 1, allNullable);
            case 1 -> new ArrayType(type(depth - 1, !notNullInCollections), random.nextBoolean() || allNullable);
            case 2 ->
                new MapType(
                        random.nextBoolean() ? StringType.STRING : IntegerType.INTEGER,
                        type(depth - 1, !notNullInCollections),
                        random.nextBoolean() || allNullable);
            default -> primitiveType();
        };
    }

    public DataType primitiveType() {
        int precision = 1 + random.nextInt(38);
        DataType decimal = new DecimalType(precision, random.nextInt(precision + 1));
        List<DataType> types = List.of(
                BooleanType.BOOLEAN,
                ByteType.BYTE,
                ShortType.SHORT,
                IntegerType.INTEGER,
                LongType.LONG,
                FloatType.FLOAT,
                DoubleType.DOUBLE,
                DateType.DATE,
                TimestampType.TIMESTAMP,
                TimestampNTZType.TIMESTAMP_NTZ,
                StringType.STRING,
                StringType.STRING,
                BinaryType.BINARY,
                decimal,
                decimal);
        return types.get(random.nextInt(types.size()));
    }

    public Batch batch(StructType schema, int rows) {
        return new Batch((StructVector) vector(schema, false, rows), null);
    }

    /** Batches of uneven sizes, with {@code rows} rows in all. */
    public List<Batch> batches(StructType schema, int rows) {
        List<Batch> batches = new ArrayList<>();
        for (int left = rows; left > 0; ) {
            int size = 1 + random.nextInt(left);
            batches.add(batch(schema, size));
            left -= size;
        }
        return batches;
    }

    public Vector vector(DataType type, boolean nullable, int rows) {
        long[] validity = nullable ? validity(rows) : null;
        if (type instanceof StructType struct) {
            List<Vector> fields = struct.fields().stream()
                    .map(field -> vector(field.getDataType(), field.isNullable(), rows))
                    .toList();
            return new StructVector(struct, rows, fields, validity);
        }
        return Kind.of(type).isNested()
                ? list(type, rows, validity)
                : leaf(type, rows).masked(validity);
    }

    /** One Java value, not null, of a type that is not nested. */
    public Object value(DataType type) {
        return switch (Kind.of(type)) {
            case BOOLEAN -> random.nextBoolean();
            case BYTE -> (byte) between(Byte.MIN_VALUE, Byte.MAX_VALUE);
            case SHORT -> (short) between(Short.MIN_VALUE, Short.MAX_VALUE);
            case INT -> (int) between(Integer.MIN_VALUE, Integer.MAX_VALUE);
            case LONG -> between(Long.MIN_VALUE, Long.MAX_VALUE);
            case FLOAT -> (float) floating();
            case DOUBLE -> floating();
            case DATE -> LocalDate.ofEpochDay(between(FIRST_DAY, LAST_DAY));
            case TIMESTAMP, TIMESTAMP_NTZ ->
                Values.fromLong(type, between(FIRST_DAY * MICROS_PER_DAY, (LAST_DAY + 1) * MICROS_PER_DAY - 1));
            case DECIMAL, WIDE_DECIMAL -> decimal((DecimalType) type);
            case STRING ->
                random.ints(random.nextInt(6), 0, PIECES.length)
                        .mapToObj(piece -> PIECES[piece])
                        .collect(Collectors.joining());
            case BINARY -> bytes();
            default -> throw new IllegalArgumentException(type + " is nested");
        };
    }

    private Vector leaf(DataType type, int rows) {
        int shape = random.nextInt(4);
        Vector pool = Vector.of(
                type,
                Stream.generate(() -> value(type))
                        .limit(shape < 2 ? rows + 1 : 1 + random.nextInt(20))
                        .toList());
        Stream<Integer> picks = random.ints(rows, 0, pool.size()).boxed();
        if (shape % 2 == 1) {
            picks = picks.sorted((left, right) -> Order.compare(pool, left, pool, right));
        }
        int[] ids = picks.mapToInt(Integer::intValue).toArray();
        return pool instanceof BytesVector bytes && random.nextBoolean()
                ? bytes.select(rows, ids, null)
                : Gather.rows(pool, ids, 0, rows);
    }

    private Vector list(DataType type, int rows, long[] validity) {
        int[] offsets = new int[rows + 1];
        offsets[0] = random.nextInt(2);
        for (int row = 0; row < rows; row++) {
            offsets[row + 1] = offsets[row] + random.nextInt(4);
        }
        int count = offsets[rows];
        if (type instanceof MapType map) {
            List<?> keys = IntStream.range(0, count)
                    .mapToObj(i -> map.getKeyType() instanceof StringType ? "k" + i % 7 : (Object) (i % 7))
                    .toList();
            List<Vector> fields = List.of(
                    Vector.of(map.getKeyType(), keys), vector(map.getValueType(), map.isValueContainsNull(), count));
            return new ListVector(
                    type,
                    rows,
                    offsets,
                    new StructVector((StructType) ListVector.elementType(type), count, fields, null),
                    validity);
        }
        ArrayType array = (ArrayType) type;
        return new ListVector(
                type, rows, offsets, vector(array.getElementType(), array.containsNull(), count), validity);
    }

    private long[] validity(int rows) {
        double nulls = new double[] {0, 0, 0.02, 0.3, 0.3, 0.95, 1}[random.nextInt(7)];
        long[] bits = Bits.allSet(rows);
        for (int row = 0; row < rows; row++) {
            if (random.nextDouble() < nulls) {
                Bits.clear(bits, row);
            }
        }
        return bits;
    }

    private long between(long min, long max) {
        return switch (random.nextInt(20)) {
            case 0 -> min;
            case 1 -> max;
            case 2, 3, 4, 5, 6, 7 -> random.nextInt(21) - 10;
            default -> random.nextLong(min, max);
        };
    }

    private double floating() {
        return random.nextInt(10) == 0 ? DOUBLES[random.nextInt(DOUBLES.length)] : random.nextGaussian() * 100;
    }

    private BigDecimal decimal(DecimalType type) {
        BigInteger limit = BigInteger.TEN.pow(type.getPrecision());
        BigInteger unscaled = random.nextInt(10) == 0
                ? limit.subtract(BigInteger.ONE)
                : new BigInteger(random.nextInt(128), random).mod(limit);
        return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), type.getScale());
    }

    private byte[] bytes() {
        byte[] bytes = new byte[random.nextInt(12)];
        random.nextBytes(bytes);
        return bytes;
    }
}
