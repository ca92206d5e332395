package dev.silt.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads text given as a string. */
final class Texts {
    /** The schema as DDL, and each row as a list of its values' text. */
    record Table(String schema, List<String> rows) {}

    private Texts() {}

    static TextInput input(String name, String text) {
        return TextInput.of(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)), name);
    }

    static Table csv(String text) {
        return read(input("a.csv", text), null);
    }

    static Table json(String text) {
        return read(input("a.json", text.replace('\'', '"')), null);
    }

    static Table read(TextInput input, StructType target) {
        return read(input, target, 1 << 28);
    }

    static Table read(TextInput input, StructType target, long budget) {
        try (Resources resources = Resources.defaults().withBudget(budget)) {
            Table table = input.read(target, resources, Texts::table);
            assertThat(resources.budget().available()).isEqualTo(budget);
            return table;
        }
    }

    static Table table(BatchSource source) {
        List<String> rows = new ArrayList<>();
        for (Batch batch = source.next(); batch != null; batch = source.next()) {
            assertThat(batch.schema()).isEqualTo(source.schema());
            for (int row = 0; row < batch.size(); row++) {
                rows.add(batch.row(row).values().toString());
            }
        }
        return new Table(ddl(source.schema()), rows);
    }

    static String ddl(StructType schema) {
        String struct = TypeNames.sql(schema);
        return struct.substring("STRUCT<".length(), struct.length() - 1);
    }

    static Table table(String schema, String... rows) {
        return new Table(schema, List.of(rows));
    }
}
