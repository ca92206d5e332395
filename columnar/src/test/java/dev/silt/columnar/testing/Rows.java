package dev.silt.columnar.testing;

import dev.silt.columnar.variant.Variant;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Rows as plain Java values that can be compared with {@code equals}. */
public final class Rows {
    private Rows() {}

    /** A batch of rows given as values in column order. */
    public static Batch batch(StructType schema, Object[]... rows) {
        List<Vector> columns = new ArrayList<>();
        for (int i = 0; i < schema.length(); i++) {
            int column = i;
            columns.add(Vector.of(
                    schema.at(i).getDataType(),
                    Arrays.stream(rows).map(row -> row[column]).toList()));
        }
        return new Batch(schema, rows.length, columns);
    }

    public static Object[] row(Object... values) {
        return values;
    }

    /** Reads and closes the source. */
    public static List<Object> of(BatchSource source) {
        try (source) {
            List<Object> rows = new ArrayList<>();
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                rows.addAll(of(batch));
            }
            return rows;
        }
    }

    public static List<Object> of(List<Batch> batches) {
        return batches.stream().flatMap(batch -> of(batch).stream()).toList();
    }

    public static List<Object> of(Batch batch) {
        return of(batch.asStruct());
    }

    public static List<Object> of(Vector vector) {
        return IntStream.range(0, vector.size())
                .mapToObj(row -> comparable(vector.get(row)))
                .toList();
    }

    /** Replaces byte arrays, which have no {@code equals}, with their hexadecimal text at any depth, and variants with their JSON. */
    public static Object comparable(Object value) {
        if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof Variant variant) {
            return variant.toJson();
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Rows::comparable).toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> copy = new LinkedHashMap<>();
            map.forEach((key, entry) -> copy.put(comparable(key), comparable(entry)));
            return copy;
        }
        return value;
    }
}
