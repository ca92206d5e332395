package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.testing.Corpus;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Kind;
import io.delta.kernel.types.StructField;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Scans of tables that Spark wrote. */
@Tag("corpus")
class CorpusScanTest {
    @Test
    void everyCorpusTableGivesSparksCount() throws IOException {
        List<String> lines = Files.readAllLines(Corpus.resolve("tables/rows.tsv"));

        for (String line : lines.subList(1, lines.size())) {
            String[] cells = line.split("\t", -1);
            Scan scan = scan(cells[0]);
            assertThat(Rows.of(scan.batches())).as(cells[0]).hasSize(Integer.parseInt(cells[1]));
            assertThat(scan.count()).as(cells[0]).isEqualTo(Long.parseLong(cells[1]));
        }
    }

    @Test
    void everyCorpusValueIsFoundByAFilterOnIt() throws IOException {
        List<String> lines = Files.readAllLines(Corpus.resolve("tables/rows.tsv"));
        for (String line : lines.subList(1, lines.size())) {
            String table = line.substring(0, line.indexOf('\t'));
            if (!table.matches("(data-|decimal|dv-|kernel-|type-|table-|basic-decimal).*")) {
                continue;
            }
            Scan scan = scan(table);
            for (StructField column : scan.schema().fields()) {
                List<Object> values;
                try (Stream<Map<String, Object>> rows =
                        scan.select(column.getName()).maps()) {
                    values = rows.map(row -> row.get(column.getName())).toList();
                }
                if (values.isEmpty() || Kind.of(column.getDataType()).isNested()) {
                    continue;
                }
                Object wanted = values.get(values.size() - 1);
                assertThat(scan.where(Expressions.column(column.getName()).nullSafeEqualTo(wanted))
                                .count())
                        .as(table + "." + column.getName())
                        .isEqualTo(values.stream()
                                .filter(value -> Objects.deepEquals(value, wanted))
                                .count());
            }
        }
    }

    @Test
    void readsMappedColumnsByNameAndById() {
        List<Object> byName = Rows.of(scan("table-with-columnmapping-mode-name").batches());

        assertThat(Rows.of(scan("table-with-columnmapping-mode-id").batches()))
                .containsExactlyInAnyOrderElementsOf(byName);
        for (String mode : List.of("name", "id")) {
            Scan scan = scan("table-with-columnmapping-mode-" + mode).where("integertype = ?", 3);
            assertThat(Rows.of(scan.select("NESTED_STRUCT.ac.aca", "stringtype").batches()))
                    .containsExactly(Map.of("nested_struct.ac.aca", 3, "StringType", "3"));
        }
    }

    private static Scan scan(String table) {
        return DeltaTable.open(Corpus.resolve("tables/" + table)).snapshot().scan();
    }
}
