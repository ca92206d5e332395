package dev.silt.bench.shape;

import dev.silt.columnar.vector.StructBuilder;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.util.List;
import java.util.Locale;

/** A feature table of 300 columns, which differ in type, spread and share of nulls. */
final class Wide extends Generator {
    private static final int COLUMNS = 300;
    private static final int KEY_COLUMNS = 3;
    private static final List<String> REGIONS = List.of("us", "eu", "apac", "latam");
    private static final int[] NULL_PERCENTS = {0, 0, 0, 1, 10, 50, 95};
    private static final int[] SPREADS = {5, 100, 5000};
    private static final Feature[] FEATURES = Feature.values();

    private final List<String> words = Words.make(random, 5000);

    private enum Feature {
        COUNT,
        TOTAL,
        SCORE,
        RATIO,
        PRICE,
        FLAG,
        CATEGORY,
        LABEL,
        DAY,
        SEEN
    }

    Wide(long rows) {
        super(columns(), rows);
    }

    private static StructType columns() {
        StructType schema = new StructType()
                .add("id", LongType.LONG)
                .add("region", StringType.STRING)
                .add("account_id", IntegerType.INTEGER);
        for (int column = KEY_COLUMNS; column < COLUMNS; column++) {
            Feature feature = FEATURES[column % FEATURES.length];
            schema = schema.add(feature.name().toLowerCase(Locale.ROOT) + "_" + column, type(feature));
        }
        return schema;
    }

    private static DataType type(Feature feature) {
        return switch (feature) {
            case COUNT -> IntegerType.INTEGER;
            case TOTAL -> LongType.LONG;
            case SCORE -> DoubleType.DOUBLE;
            case RATIO -> FloatType.FLOAT;
            case PRICE -> new DecimalType(12, 2);
            case FLAG -> BooleanType.BOOLEAN;
            case CATEGORY, LABEL -> StringType.STRING;
            case DAY -> DateType.DATE;
            case SEEN -> TimestampType.TIMESTAMP;
        };
    }

    @Override
    void appendRow(long row, StructBuilder fields) {
        longs(fields, 0).append(row);
        strings(fields, 1).append(skewed(REGIONS));
        longs(fields, 2).append(random.nextInt(50_000));
        for (int column = KEY_COLUMNS; column < COLUMNS; column++) {
            if (percent(NULL_PERCENTS[column % NULL_PERCENTS.length])) {
                fields.field(column).appendNull();
            } else {
                appendFeature(fields, column);
            }
        }
    }

    private void appendFeature(StructBuilder fields, int column) {
        int spread = SPREADS[column % SPREADS.length];
        switch (FEATURES[column % FEATURES.length]) {
            case COUNT -> longs(fields, column).append(skewed(spread));
            case TOTAL -> longs(fields, column).append(skewed(spread * 100_000));
            case SCORE -> longs(fields, column).appendDouble(random.nextGaussian());
            case RATIO -> longs(fields, column).appendDouble((float) random.nextInt(spread) / spread);
            case PRICE -> longs(fields, column).append(skewed(spread * 100));
            case FLAG -> longs(fields, column).append(random.nextInt(spread) < 2 ? 1 : 0);
            case CATEGORY -> strings(fields, column).append(words.get(skewed(spread)));
            case LABEL -> strings(fields, column).append(words.get(skewed(spread)) + "-" + skewed(spread));
            case DAY -> longs(fields, column).append(FIRST_DAY - skewed(spread));
            case SEEN -> longs(fields, column).append((FIRST_DAY * 86_400 - skewed(spread * 86_400)) * 1_000_000);
        }
    }
}
