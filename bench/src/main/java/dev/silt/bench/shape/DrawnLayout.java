package dev.silt.bench.shape;

import dev.silt.bench.shape.DrawnColumn.Content;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * What a seed decides about a table: a unique key, a partition column, and further columns of which the first two are
 * the sort keys.
 *
 * @param uuidKey whether the key is a UUID rather than the row's number
 */
record DrawnLayout(long seed, boolean uuidKey, int partitions, List<DrawnColumn> columns) {
    static final String KEY = "id";
    static final String PARTITION = "zone";
    static final String PARTITION_PREFIX = "zone";

    private static final double BYTES_AT_SCALE_ONE = 500e6;

    static DrawnLayout of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<DrawnColumn> columns = new ArrayList<>();
        columns.add(DrawnColumn.draw(random, 0, contentUpTo(Content.DAY, random), 0));
        columns.add(DrawnColumn.draw(random, 1, contentUpTo(Content.ARRIVED, random), 0));
        int width = DrawnColumn.magnitude(random, 5, 40);
        while (columns.size() < width) {
            int nullPercent = DrawnColumn.pick(random, 0, 0, 0, 3, 30, 80);
            columns.add(DrawnColumn.draw(random, columns.size(), contentUpTo(Content.ITEM, random), nullPercent));
        }
        return new DrawnLayout(
                seed, random.nextInt(3) == 0, DrawnColumn.magnitude(random, 2, 32), List.copyOf(columns));
    }

    private static Content contentUpTo(Content last, SplittableRandom random) {
        List<Content> contents = List.of(Content.values());
        return contents.get(random.nextInt(contents.indexOf(last) + 1));
    }

    StructType schema() {
        StructType schema = new StructType()
                .add(KEY, uuidKey ? StringType.STRING : LongType.LONG)
                .add(PARTITION, StringType.STRING);
        for (DrawnColumn column : columns) {
            schema = schema.add(column.name(), column.type());
        }
        return schema;
    }

    long rowsAtScaleOne() {
        int keyAndPartitionBytes = uuidKey ? 50 : 18;
        double bytesPerRow = keyAndPartitionBytes
                + columns.stream().mapToDouble(DrawnColumn::bytesPerRow).sum();
        return Math.round(BYTES_AT_SCALE_ONE / bytesPerRow);
    }

    List<String> sortColumns() {
        return List.of(columns.get(0).name(), columns.get(1).name());
    }

    Edits edits() {
        return new Edits(
                KEY,
                uuidKey ? KEY + " || '-new'" : "-1 - " + KEY,
                "'changed' AS " + PARTITION,
                sortColumns(),
                KEY + (uuidKey ? " < '0002'" : " < 100"),
                PARTITION + " = '" + PARTITION_PREFIX + "0'");
    }
}
