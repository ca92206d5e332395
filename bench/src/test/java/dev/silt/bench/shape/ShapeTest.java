package dev.silt.bench.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import java.util.HashSet;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShapeTest {
    @ParameterizedTest
    @ValueSource(strings = {"iot", "lineitem", "logs", "wide", "seed-1", "seed-2", "seed-3"})
    void givesTheSameRowsEveryTime(String name) {
        Shape shape = Shape.named(name);
        assertThat(Rows.of(shape.stream(2000)))
                .hasSize(2000)
                .isEqualTo(Rows.of(Shape.named(name).batches(2000)));
    }

    @ParameterizedTest
    @FieldSource("dev.silt.bench.shape.Shape#FIXED")
    void hasAFewPartitionsAndKeysWithoutNulls(Shape shape) {
        Batch batch = shape.batches(1000).get(0);
        assertThat(new HashSet<>(Rows.of(batch.column(shape.partitionColumn()))))
                .hasSizeBetween(3, 4);
        assertThat(shape.sortColumns()).allMatch(name -> batch.column(name).nullCount() == 0);
    }

    @Test
    void everySeedDrawsItsOwnColumnsWithAUniqueKeyAndSortKeysWithoutNulls() {
        List<Shape> shapes = LongStream.range(0, 20).mapToObj(Shape::drawn).toList();

        assertThat(shapes.stream().map(Shape::schema)).doesNotHaveDuplicates();
        for (Shape shape : shapes) {
            Batch batch = shape.batches(300).get(0);
            assertThat(Rows.of(batch.column(shape.edits().key()))).doesNotHaveDuplicates();
            assertThat(shape.sortColumns()).allMatch(name -> batch.column(name).nullCount() == 0);
        }
    }

    @Test
    void listsTheShapesForAnUnknownName() {
        assertThatThrownBy(() -> Shape.named("seed-x")).hasMessageContainingAll("iot, lineitem, logs, wide", "seed-N");
    }
}
