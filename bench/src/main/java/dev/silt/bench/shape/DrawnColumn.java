package dev.silt.bench.shape;

import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.util.Locale;
import java.util.SplittableRandom;

/**
 * One column of a drawn shape.
 *
 * @param spread the number of distinct values, or for text and lists the most words in one
 * @param skew 1 where all values are equally common, and more where a few are most of the rows
 * @param length the bytes of a key, or the precision of a decimal
 */
record DrawnColumn(String name, Content content, int spread, int skew, int length, int nullPercent) {
    private static final int BYTES_PER_WORD = 7;
    private static final int OFFSET_BYTES = 4;
    static final int DECIMAL_SCALE = 2;

    /** What a column holds. A seed's meaning depends on the order. */
    enum Content {
        KEY,
        REFERENCE,
        UUID,
        DAY,
        LABEL,
        COUNT,
        AMOUNT,
        PRICE,
        MEASURE,
        SEEN,
        ARRIVED,
        TEXT,
        FLAG,
        TAGS,
        ITEM
    }

    static DrawnColumn draw(SplittableRandom random, int position, Content content, int nullPercent) {
        int spread = switch (content) {
            case KEY, ITEM -> magnitude(random, 1_000, 1_000_000);
            case REFERENCE, SEEN -> magnitude(random, 10_000, 1_000_000_000);
            case DAY, COUNT -> magnitude(random, 30, 8_000);
            case LABEL, FLAG -> magnitude(random, 3, 300);
            case AMOUNT, PRICE -> magnitude(random, 1_000, 10_000_000);
            case TEXT -> magnitude(random, 3, 50);
            case TAGS -> magnitude(random, 2, 8);
            case UUID, MEASURE, ARRIVED -> 1;
        };
        int length = content == Content.AMOUNT ? pick(random, 9, 18, 38) : magnitude(random, 8, 48);
        String name = content.name().toLowerCase(Locale.ROOT) + "_" + position;
        return new DrawnColumn(name, content, spread, random.nextInt(1, 5), length, nullPercent);
    }

    /** A number in a range, with each order of magnitude equally likely. */
    static int magnitude(SplittableRandom random, int least, int most) {
        return (int) (least * StrictMath.pow((double) most / least, random.nextDouble()));
    }

    static int pick(SplittableRandom random, int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    DataType type() {
        return switch (content) {
            case KEY, UUID, LABEL, TEXT -> StringType.STRING;
            case REFERENCE -> LongType.LONG;
            case DAY -> DateType.DATE;
            case COUNT -> IntegerType.INTEGER;
            case AMOUNT -> new DecimalType(length, DECIMAL_SCALE);
            case PRICE, MEASURE -> DoubleType.DOUBLE;
            case SEEN, ARRIVED -> TimestampType.TIMESTAMP;
            case FLAG -> BooleanType.BOOLEAN;
            case TAGS -> new ArrayType(StringType.STRING, true);
            // CSV has a struct's fields as columns, so their names must differ from all others.
            case ITEM -> new StructType().add(name + "_key", StringType.STRING).add(name + "_price", DoubleType.DOUBLE);
        };
    }

    /** About what a row of it takes in Arrow's layout. */
    double bytesPerRow() {
        double present = 1 - nullPercent / 100.0;
        return switch (content) {
            case KEY -> OFFSET_BYTES + present * length;
            case ITEM -> OFFSET_BYTES + present * length + Double.BYTES;
            case UUID -> OFFSET_BYTES + present * 36;
            case LABEL -> OFFSET_BYTES + present * BYTES_PER_WORD;
            case TEXT -> OFFSET_BYTES + present * (spread + 1) / 2 * (BYTES_PER_WORD + 1);
            case TAGS -> OFFSET_BYTES + present * spread / 2 * (BYTES_PER_WORD + OFFSET_BYTES);
            case DAY, COUNT -> Integer.BYTES;
            case REFERENCE, PRICE, MEASURE, SEEN, ARRIVED -> Long.BYTES;
            case AMOUNT -> 2 * Long.BYTES;
            case FLAG -> 1.0 / Byte.SIZE;
        };
    }
}
