package dev.silt.bench.shape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import java.util.HashSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShapeTest {
    @ParameterizedTest
    @EnumSource(Shape.class)
    void givesTheSameRowsEveryTime(Shape shape) {
        assertThat(Rows.of(shape.stream(2000))).hasSize(2000).isEqualTo(Rows.of(shape.batches(2000)));
    }

    @ParameterizedTest
    @EnumSource(Shape.class)
    void hasAFewPartitionsAndKeysWithoutNulls(Shape shape) {
        Batch batch = shape.batches(1000).get(0);
        assertThat(new HashSet<>(Rows.of(batch.column(shape.partitionColumn()))))
                .hasSizeBetween(3, 4);
        assertThat(shape.sortColumns()).allMatch(name -> batch.column(name).nullCount() == 0);
    }
}
