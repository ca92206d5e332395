package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.testing.Rows;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NestedMergeTest {
    record OnlyY(Integer y) {}

    record Patch(int id, OnlyY s) {}

    @TempDir
    Path folder;

    private DeltaTable table;

    @BeforeEach
    void create() {
        table = DeltaTable.create(folder.toString(), "id INT, s STRUCT<y: INT, z: INT, deep: STRUCT<a: INT, b: INT>>")
                .run();
        Map<String, ?> full = Map.of("y", 1, "z", 2, "deep", Map.of("a", 3, "b", 4));
        table.append(List.of(Map.of("id", 1, "s", full), Map.of("id", 2, "s", full), Map.of("id", 3)));
    }

    private static MergeBuilder upsert(MergeBuilder merge) {
        return merge.on("id").whenMatchedUpdateAll().whenNotMatchedInsertAll();
    }

    private List<String> rows() {
        return Tables.rows(table.snapshot().scan()).stream()
                .map(String::valueOf)
                .sorted()
                .toList();
    }

    @Test
    void aFieldThatTheSourceLacksKeepsItsValueEvenIfTheSourceIsNull() {
        upsert(table.merge(List.of(
                        new Patch(1, new OnlyY(9)),
                        new Patch(2, null),
                        new Patch(3, null),
                        new Patch(4, new OnlyY(8)))))
                .run();
        assertThat(rows())
                .containsExactly(
                        "{id=1, s={y=9, z=2, deep={a=3, b=4}}}",
                        "{id=2, s={y=null, z=2, deep={a=3, b=4}}}",
                        "{id=3, s=null}",
                        "{id=4, s={y=8, z=null, deep=null}}");
    }

    @Test
    void mapsKeepFieldsAtAnyDepth() {
        upsert(table.merge(List.of(Map.of("id", 1, "s", Map.of("DEEP", Map.of("b", 9))))))
                .run();
        upsert(table.merge(List.of(Map.of("id", 2, "s", Map.of("y", 8))))).run();
        assertThat(rows()).startsWith("{id=1, s={y=1, z=2, deep={a=3, b=9}}}", "{id=2, s={y=8, z=2, deep={a=3, b=4}}}");
    }

    @Test
    void aStreamOfMapsBeyondTheMemoryKeepsAColumnThatNoneHas() {
        Stream<Map<String, Integer>> ids = IntStream.range(0, 50_000).mapToObj(id -> Map.of("id", id));
        List<String> before = rows();
        DeltaTable.open(folder, SiltContext.defaults().withMemoryBudget(4 << 20))
                .merge(ids)
                .on("id")
                .whenMatchedUpdateAll()
                .run();
        assertThat(rows()).isEqualTo(before);
    }

    @Test
    void aNewFieldIsRefusedOrAddedBesideTheKeptOnes() {
        List<Map<String, ?>> source = List.of(Map.of("id", 1, "s", Map.of("w", 9)));
        assertThatThrownBy(upsert(table.merge(source))::run).hasMessageContainingAll("\"s.w\"", "mergeSchema");
        upsert(table.merge(source)).mergeSchema().run();
        assertThat(rows()).startsWith("{id=1, s={y=1, z=2, deep={a=3, b=4}, w=9}}");
    }

    @Test
    void anAssignmentThatWouldEraseAFieldIsRefused() {
        assertThatThrownBy(table.update().set("s.deep = named_struct('a', 9)")::run)
                .isInstanceOf(SiltException.class)
                .hasMessageContaining("lacks the field \"s.deep.b\"");
    }

    @Test
    void updateAllCastsOnlyWhenAsked() {
        StructType schema =
                new StructType().add("id", IntegerType.INTEGER).add("s", new StructType().add("y", StringType.STRING));
        Object[] row = Rows.row(1, Map.of("y", "7"));
        assertThatThrownBy(upsert(table.merge(Rows.batch(schema, row)))::run).isInstanceOf(BadRowException.class);
        upsert(table.merge(Rows.batch(schema, row))).castValues().run();
        assertThat(rows()).startsWith("{id=1, s={y=7, z=2, deep={a=3, b=4}}}");
    }
}
