package dev.silt.kafka;

import dev.silt.table.DeltaTable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class Tables {
    private Tables() {}

    static List<Object> column(DeltaTable table, String name) {
        try (Stream<Map<String, Object>> rows =
                table.snapshot().scan().select(name).maps()) {
            return rows.map(row -> row.get(name)).toList();
        }
    }

    /** Each row as its columns and values, with bytes as text. */
    static List<String> rows(DeltaTable table) {
        try (Stream<Map<String, Object>> rows = table.snapshot().scan().maps()) {
            return rows.map(Tables::show).sorted().toList();
        }
    }

    private static String show(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + show(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Tables::show).toList().toString();
        }
        return value instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : String.valueOf(value);
    }
}
