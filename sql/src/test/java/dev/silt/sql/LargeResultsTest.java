package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Expressions whose results are far larger than their inputs. */
class LargeResultsTest {
    private final SqlSession session = new SqlSession();

    /** Each makes 200,000 bytes of every row, or 400 MB of one batch. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "repeat(cast(id % 10 AS string), 200000)",
                "concat(cast(id % 10 AS string), repeat('x', 199999))",
                "CASE WHEN id % 2 = 0 THEN repeat('x', 200000) ELSE repeat('y', 200000) END",
                "array(repeat('x', 200000), repeat('y', 200000))[id % 2]",
                "greatest(repeat('x', 200000), cast(id AS string))"
            })
    void aBatchIsCutByTheSizeOfItsResults(String value) {
        long next = 0;
        try (SqlResult rows = session.execute("SELECT id, " + value + " FROM range(2000)")) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                assertThat(batch.bytes()).isLessThanOrEqualTo(2 * Parts.VECTOR_BYTES);
                BytesVector texts = (BytesVector) batch.column(1);
                for (int row = 0; row < batch.size(); row++) {
                    assertThat(batch.column(0).get(row)).isEqualTo(next++);
                    assertThat(texts.end(row) - texts.start(row)).isEqualTo(200_000);
                }
            }
        }
        assertThat(next).isEqualTo(2000);
    }

    @Test
    void filtersAndAggregatesSeeEveryPartOnce() {
        String big = "concat(cast(id % 10 AS string), repeat('x', 99999))";
        try (SqlResult rows = session.execute("SELECT sum(id), count(" + big + ") FROM range(2000) WHERE startswith("
                + big + ", '7') OR id < 1500")) {
            assertThat(rows.next().row(0).values())
                    .containsExactly(
                            LongStream.range(0, 2000)
                                    .filter(id -> id % 10 == 7 || id < 1500)
                                    .sum(),
                            1550L);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "replace(repeat('x', 100000), 'x', repeat('y', 100000))",
                "repeat('é', 100000000)",
                "lpad('x', 2000000000, 'y')",
                "regexp_replace(repeat('x', 1000000), '.+', repeat('$0', 100000))",
                "concat_ws(repeat('x', 60000000), 'a', 'b', 'c', 'd')"
            })
    void aValueOverTheLimitIsRefusedBeforeItIsMade(String value) {
        assertThatThrownBy(() -> session.execute("SELECT " + value).next())
                .isInstanceOf(SiltException.class)
                .hasMessageContaining("MiB, which is over the limit of 128 MiB");
    }
}
