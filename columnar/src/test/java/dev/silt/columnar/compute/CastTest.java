package dev.silt.columnar.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CastTest {
    @Test
    void theLoopsOnNumbersAgreeWithTheCastOfOneValue() {
        RandomData data = new RandomData(1);
        for (int round = 0; round < 3_000; round++) {
            DataType from = data.primitiveType();
            DataType to = data.primitiveType();
            Vector source = data.vector(from, true, 20);
            if (Cast.isNumeric(Kind.of(from)) && Cast.isNumeric(Kind.of(to))) {
                assertThat(Rows.of(Cast.orNull(source, to)))
                        .as("%s to %s", from, to)
                        .isEqualTo(Rows.of(source).stream()
                                .map(value -> oneValue(from, value, to))
                                .toList());
            }
        }
    }

    @Test
    void aFailureNamesItsRowAndValue() {
        Vector text = Vector.of(StringType.STRING, Arrays.asList(" 12 ", null, "21,5 C"));

        EvaluationException failure =
                catchThrowableOfType(EvaluationException.class, () -> Cast.to(text, IntegerType.INTEGER));

        assertThat(failure).hasMessage("\"21,5 C\" is not an INT.");
        assertThat(failure.row()).isEqualTo(2);
        assertThat(Rows.of(Cast.orNull(text, IntegerType.INTEGER))).containsExactly(12, null, null);
    }

    @Test
    void elementsUnderANullRowDoNotFail() {
        Vector elements = Vector.of(StringType.STRING, List.of("1", "junk", "2", "x"));
        DataType from = new ArrayType(StringType.STRING, true);
        DataType to = new ArrayType(LongType.LONG, true);
        int[] offsets = {0, 1, 2, 4};

        assertThat(Rows.of(Cast.to(new ListVector(from, 2, offsets, elements, new long[] {0b01}), to)))
                .containsExactly(List.of(1L), null);
        assertThat(catchThrowableOfType(
                                EvaluationException.class,
                                () -> Cast.to(new ListVector(from, 3, offsets, elements, new long[] {0b101}), to))
                        .row())
                .isEqualTo(2);
    }

    @Test
    void hugeExponentsAreSettledWithoutComputingThem() {
        Vector text = Vector.of(StringType.STRING, List.of("1e999999999", "1e-999999999", "0e999999999"));

        assertThat(Rows.of(Cast.orNull(text, new DecimalType(5, 1))))
                .containsExactly(null, new BigDecimal("0.0"), new BigDecimal("0.0"));
    }

    @Test
    void refusesTypesThatHaveNoCast() {
        assertThatThrownBy(() -> Cast.to(Vector.of(DateType.DATE, List.of()), IntegerType.INTEGER))
                .hasMessage("There is no cast from DATE to INT.");
    }

    private static Object oneValue(DataType from, Object value, DataType to) {
        try {
            boolean noWholeNumber = Cast.isIntegral(Kind.of(to))
                    && value instanceof Number number
                    && !Double.isFinite(number.doubleValue());
            return value == null || noWholeNumber ? null : ValueCast.convert(from, value, to);
        } catch (ArithmeticException e) {
            return null;
        }
    }
}
