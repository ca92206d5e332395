package dev.silt.bench.shape;

import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.LongBuilder;
import dev.silt.columnar.vector.StructBuilder;
import dev.silt.columnar.vector.VectorBuilder;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows of a shape that is drawn from a seed. */
final class DrawnRows extends Generator {
    private static final String KEY_PREFIX = "tenants/eu-west/customers/accounts/subscriptions/";
    private static final int KEY_DIGITS = 7;
    private static final int KEY_NUMBERS = 10_000_000;

    // It shares no factor with KEY_NUMBERS, so distinct ranks give distinct keys, and common keys are not neighbours.
    private static final long KEY_STEP = 7_654_321;

    private final DrawnLayout layout;
    private final List<String> words = Words.make(random, 5000).stream()
            .map(word -> percent(5) ? word.replace('e', 'é').replace('o', 'ø') : word)
            .toList();

    DrawnRows(DrawnLayout layout, long rows) {
        super(layout.schema(), rows, layout.seed());
        this.layout = layout;
    }

    @Override
    void appendRow(long row, StructBuilder fields) {
        if (layout.uuidKey()) {
            strings(fields, 0).append(uuid());
        } else {
            longs(fields, 0).append(row);
        }
        strings(fields, 1).append(DrawnLayout.PARTITION_PREFIX + random.nextInt(layout.partitions()));
        int index = 2;
        for (DrawnColumn column : layout.columns()) {
            VectorBuilder field = fields.field(index++);
            if (percent(column.nullPercent())) {
                field.appendNull();
            } else {
                appendValue(row, column, field);
            }
        }
    }

    private void appendValue(long row, DrawnColumn column, VectorBuilder field) {
        switch (column.content()) {
            case KEY -> ((BytesBuilder) field).append(key(column));
            case UUID -> ((BytesBuilder) field).append(uuid());
            case LABEL -> ((BytesBuilder) field).append(words.get(rank(column)));
            case TEXT ->
                ((BytesBuilder) field)
                        .append(Stream.generate(() -> skewed(words))
                                .limit(1 + random.nextInt(column.spread()))
                                .collect(Collectors.joining(" ")));
            case REFERENCE, COUNT -> ((LongBuilder) field).append(rank(column));
            case DAY -> ((LongBuilder) field).append(FIRST_DAY - rank(column));
            case AMOUNT -> field.appendObject(BigDecimal.valueOf(rank(column), DrawnColumn.DECIMAL_SCALE));
            case PRICE -> ((LongBuilder) field).appendDouble(rank(column) / 100.0);
            case MEASURE -> ((LongBuilder) field).appendDouble(100 * random.nextGaussian());
            case SEEN -> ((LongBuilder) field).append((FIRST_DAY * MILLIS_PER_DAY - rank(column)) * 1000);
            case ARRIVED -> ((LongBuilder) field).append(millis(row) * 1000);
            case FLAG -> ((LongBuilder) field).append(rank(column) == 0 ? 1 : 0);
            case TAGS ->
                field.appendObject(Stream.generate(() -> words.get(skewed(100)))
                        .limit(random.nextInt(column.spread() + 1))
                        .toList());
            case ITEM -> {
                StructBuilder item = (StructBuilder) field;
                strings(item, 0).append(key(column));
                longs(item, 1).appendDouble(skewed(100_000) / 100.0);
                item.endStruct();
            }
        }
    }

    /** Which of a column's distinct values a row has. The first ones are the most common. */
    private int rank(DrawnColumn column) {
        double uniform = random.nextDouble();
        double share = uniform;
        for (int power = 1; power < column.skew(); power++) {
            share *= uniform;
        }
        return (int) (share * column.spread());
    }

    private String key(DrawnColumn column) {
        String digits = Long.toString(KEY_NUMBERS + rank(column) * KEY_STEP % KEY_NUMBERS);
        return KEY_PREFIX.substring(0, column.length() - KEY_DIGITS) + digits.substring(1);
    }

    private String uuid() {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }
}
