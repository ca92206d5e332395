package dev.silt.columnar.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Input;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MapInputTest {
    private static Batch first(Input input, StructType target) {
        try (Resources resources = Resources.defaults();
                BatchSource source = input.open(target, resources)) {
            return source.next();
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void theValuesOfRandomBatchesComeBackTheSame() {
        for (long seed = 0; seed < 150; seed++) {
            RandomData data = new RandomData(seed);
            StructType schema = data.schema(3);
            Batch batch = data.batch(schema, 40);
            List<Map<String, Object>> maps =
                    IntStream.range(0, batch.size()).mapToObj(batch::row).toList();
            assertThat(Rows.of(first(MapInput.of(maps), schema)))
                    .as("seed %d", seed)
                    .isEqualTo(Rows.of(batch));
        }
    }

    @Test
    void theSchemaFitsEveryRow() {
        List<Map<String, ?>> maps = new ArrayList<>(Collections.nCopies(20_000, new TreeMap<>(Map.of("a", 1, "b", 1))));
        maps.add(Map.of("A", 1L << 40));
        maps.add(Map.of("b", 0.5));
        maps.add(Map.of("c", List.of(Map.of("x", true))));
        maps.add(Map.of("d", Map.of(1, "one")));
        maps.add(Map.of("e", new BigDecimal("1e-25")));
        maps.add(Collections.singletonMap("f", null));

        assertThat(first(MapInput.of(maps), null).schema())
                .isEqualTo(new StructType()
                        .add("a", LongType.LONG)
                        .add("b", DoubleType.DOUBLE)
                        .add("c", new ArrayType(new StructType().add("x", BooleanType.BOOLEAN), true))
                        .add("d", new MapType(IntegerType.INTEGER, StringType.STRING, true))
                        .add("e", new DecimalType(38, 25))
                        .add(InputSchemas.untyped("f")));
    }

    @Test
    void valuesOfUnlikeTypesAreAnError() {
        assertThatThrownBy(() -> first(MapInput.of(List.of(Map.of("a", 1), Map.of("a", "x"))), null))
                .hasMessageStartingWith("row 2, column \"a\": \"x\" does not fit the earlier rows");
        assertThatThrownBy(() -> first(MapInput.of(List.of(Map.of("a", 0.5), Map.of("a", Long.MAX_VALUE))), null))
                .hasMessageStartingWith("row 2, column \"a\": 9223372036854775807 does not fit");
        assertThatThrownBy(
                        () -> first(MapInput.of(List.of(Map.of("a", "1"))), new StructType().add("a", LongType.LONG)))
                .hasMessageStartingWith("row 1, column \"a\": the String \"1\" cannot be stored as");
    }

    @Test
    void twoKeysForOneColumnAreAnError() {
        assertThatThrownBy(() -> first(MapInput.of(List.of(Map.of("id", 1, "ID", 2))), null))
                .hasMessageContaining("two keys name this column");
    }

    @Test
    void aMapThatContainsItselfIsAnError() {
        Map<String, Object> loop = new HashMap<>();
        loop.put("self", loop);
        assertThatThrownBy(() -> first(MapInput.of(List.of(loop)), null))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("contain themselves");
    }

    @Test
    void aLongStreamTakesItsColumnsFromItsFirstMapsAndIsNotHeld() {
        AtomicInteger pulled = new AtomicInteger();
        StructType target = new StructType().add("known", StringType.STRING);
        Stream<Map<String, ?>> maps = Stream.generate(() -> switch (pulled.incrementAndGet()) {
            case 50_000 -> Map.of("known", "late");
            case 100_000 -> Map.of("n", 0.5);
            default -> Map.of("n", 1L);
        });
        try (Resources resources = Resources.defaults().withBudget(1 << 20);
                BatchSource source =
                        MapInput.sampling(maps.iterator(), target.fields()).open(target, resources)) {
            assertThat(source.schema().fieldNames()).containsExactly("n", "known");
            assertThat(pulled).hasValueLessThan(10_000);
            List<Object> known = new ArrayList<>();
            assertThatThrownBy(() -> Stream.generate(source::next)
                            .forEach(batch -> known.addAll(Rows.of(batch.column("known")))))
                    .hasMessageStartingWith("row 100000, column \"n\": 0.5 does not fit a BIGINT")
                    .hasMessageContaining("Give the write a schema");
            assertThat(known.indexOf("late")).isEqualTo(49_999);
        }
    }

    @Test
    void anIteratorMayRefillOneMap() {
        Map<String, Integer> reused = new HashMap<>();
        Stream<Map<String, ?>> maps = IntStream.range(0, 3).mapToObj(i -> {
            reused.put("n", i);
            return reused;
        });
        Batch batch = first(MapInput.of(new StructType().add("n", LongType.LONG), maps.iterator()), null);
        assertThat(Rows.of(batch.column(0))).containsExactly(0L, 1L, 2L);
    }
}
