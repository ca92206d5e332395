package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.DeltaColumn;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import dev.silt.columnar.vector.LongVector;
import dev.silt.table.ingest.Appender;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Inputs of the user's own, annotated classes, and keys that have only been null. */
class ServiceRowsTest {
    @TempDir
    Path folder;

    private DeltaTable table() {
        return DeltaTable.at(folder.toString());
    }

    private String schema() {
        return TypeNames.sql(table().snapshot().schema());
    }

    private List<String> rows() {
        return Rows.of(table().snapshot().scan().batches()).stream()
                .map(Object::toString)
                .sorted()
                .toList();
    }

    private static Map<String, Object> map(Object... pairs) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put((String) pairs[i], pairs[i + 1]);
        }
        return map;
    }

    @Test
    void anInputOfTheUsersOwnGoesIntoAWriteAMergeAndAnAppender() {
        StructType ids = new StructType().add("id", LongType.LONG);
        List<String> calls = new ArrayList<>();
        Input input = (target, context) -> {
            calls.add(
                    target == null
                            ? "new"
                            : target.fieldNames() + " " + context.threads() + " " + context.memoryBudget());
            return BatchSource.of(ids, List.of(Batch.of(ids, LongVector.of(LongType.LONG, new long[] {calls.size()}))));
        };
        DeltaTable table = DeltaTable.at(
                folder.toString(), SiltContext.defaults().withThreads(1).withMemoryBudget(1 << 26));

        table.append(input);
        table.merge(input).on("id").whenNotMatchedInsertAll().run();
        try (Appender appender = table.appender().open()) {
            var unused = appender.append(input);
        }

        assertThat(calls).containsExactly("new", "[id] 1 67108864", "[id] 1 67108864");
        assertThat(rows()).containsExactly("{id=1}", "{id=2}", "{id=3}");
    }

    @Test
    void aWriteThatCreatesATableKeepsOnlyTheAnnotatedNotNull() {
        record Order(@DeltaColumn(nullable = false) String id, int count) {}
        table().append(List.of(new Order("a", 1)));
        assertThat(table().snapshot().schema())
                .isEqualTo(new StructType().add("id", StringType.STRING, false).add("count", IntegerType.INTEGER));
    }

    @Test
    void aKeyThatHasOnlyBeenNullAddsNoColumnUntilItHasAValue() {
        Map<String, Object> blank =
                map("id", 1, "score", null, "place", map("lat", null), "in", map("a", 1, "b", null));
        table().append(List.of(blank));
        table().append(List.of(blank));
        table().append(Stream.of(blank));
        table().write(Stream.of(blank)).mergeSchema().run();
        try (Appender appender = table().appender().open()) {
            var unused = appender.append(List.of(blank));
        }
        assertThat(schema()).isEqualTo("STRUCT<id: INT, in: STRUCT<a: INT>>");

        table().write(List.of(map("id", 2, "score", 0.5, "place", map("lat", 1L), "in", map("b", true))))
                .mergeSchema()
                .run();

        assertThat(schema())
                .isEqualTo(
                        "STRUCT<id: INT, in: STRUCT<a: INT, b: BOOLEAN>, score: DOUBLE, place: STRUCT<lat: BIGINT>>");
        assertThat(rows()).hasSize(6);
    }

    @Test
    void aMergeCanNameAKeyThatHasOnlyBeenNullAndAddsNoColumnForIt() {
        table().append(List.of(map("id", 1, "in", map("a", 1))));
        for (boolean evolves : new boolean[] {false, true}) {
            MergeBuilder merge = table().merge(List.of(
                            map("id", 1, "op", null, "score", null, "in", map("a", 2, "b", null)),
                            map("id", 2, "in", map("a", 3, "b", null))))
                    .on("id")
                    .deleteWhen("op = 'D'")
                    .whenMatchedUpdateAll()
                    .whenNotMatchedInsertAll();
            (evolves ? merge.mergeSchema() : merge).run();
            assertThat(rows()).containsExactly("{id=1, in={a=2}}", "{id=2, in={a=3}}");
        }
    }

    @Test
    void anArrayKeepsItsElementsAlthoughTheyHoldOnlyNulls() {
        table().append(List.of(map("list", List.of(map("x", null)))));
        assertThat(rows()).containsExactly("{list=[{x=null}]}");
    }

    @Test
    void rowsOfNothingButNullsCreateNoTable() {
        assertThatThrownBy(() -> table().append(List.of(map("a", null))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("Give the write a schema");
    }
}
