package dev.silt.kafka;

import dev.silt.table.DeltaTable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

final class Tables {
    private Tables() {}

    static List<Object> column(DeltaTable table, String name) {
        try (Stream<Map<String, Object>> rows =
                table.snapshot().scan().select(name).maps()) {
            return rows.map(row -> row.get(name)).toList();
        }
    }
}
