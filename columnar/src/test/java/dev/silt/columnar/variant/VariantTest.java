package dev.silt.columnar.variant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariantTest {
    @Test
    void jsonKeepsItsValuesAndComesBackWithKeysInOrder() {
        Variant variant = Variant.parse(
                " {\"b\": [1, 2.50, 1e3, 12345678901234567890, null, true], \"a\": \"é\\n\", \"A\": {}} ");

        assertThat(variant.toJson())
                .isEqualTo("{\"A\":{},\"a\":\"é\\n\",\"b\":[1,2.5,1000.0,12345678901234567890,null,true]}");
        assertThat(variant.get("$.b").toJava())
                .isEqualTo(Arrays.asList(
                        1L, new BigDecimal("2.50"), 1e3, new BigDecimal("12345678901234567890"), null, true));
    }

    @Test
    void aMissingPartIsNullAndJsonsNullIsAVariant() {
        Variant variant = Variant.parse("{\"a\": [null], \"b.c\": 1}");

        assertThat(variant.get("$.a[0]")).hasToString("null");
        assertThat(variant.get("$['b.c']")).hasToString("1");
        assertThat(Stream.of("$.a[1]", "$.A", "$[0]", "$.a.b").map(variant::get))
                .containsOnlyNulls();
        assertThatThrownBy(() -> variant.get("a.b")).isInstanceOf(InvalidCallException.class);
    }

    @Test
    void javaValuesKeepTheirTypes() {
        List<Object> values = List.of(
                1.5f,
                -0.0,
                LocalDate.of(1, 1, 1),
                Instant.parse("1969-12-31T23:59:59.999999Z"),
                LocalDateTime.of(9999, 1, 2, 3, 4),
                new UUID(1, -2),
                "{}",
                Map.of("k", Long.MIN_VALUE));

        assertThat(Variant.of(values).toJava()).isEqualTo(values);
        assertThat(Variant.of(new Object[] {
                    new int[] {1}, new byte[] {1}, Optional.empty(), new BigDecimal("1e2"), Variant.parse("{\"x\":1}")
                }))
                .hasToString("[[1],\"AQ==\",null,100,{\"x\":1}]");
    }

    @Test
    void equalValuesAreEqualWhateverTheirEncoding() {
        Variant parsed = Variant.parse("{\"b\": 1, \"a\": {\"c\": 2}}");
        Variant built = Variant.of(Map.of("a", Map.of("c", 2L), "b", (short) 1));

        assertThat(parsed).isEqualTo(built).hasSameHashCodeAs(built).isNotEqualTo(Variant.parse("{\"b\": 1}"));
        assertThat(Variant.ofEncoded(parsed.metadata(), parsed.value())).isEqualTo(parsed);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"a\": 1, \"a\": 2} | the key \"a\" twice",
                "{\"a\": 1} 2 | more than one value",
                "' ' | empty",
                "[1, | broken",
                "NaN | broken",
                "1e999 | outside the range",
                "\"\\ud800\" | half of a surrogate pair"
            })
    void textOfWhichSomethingWouldBeLostIsRefused(String json, String message) {
        assertThatThrownBy(() -> Variant.parse(json))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void valuesThatNoVariantHoldsAreRefused() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        for (Object value : List.of(cycle, Map.of(1, 2), new Object(), new BigDecimal("1e38"), Instant.MAX)) {
            assertThatThrownBy(() -> Variant.of(value)).isInstanceOf(BadInputException.class);
        }
        assertThat(Variant.parse("[".repeat(1000) + "]".repeat(1000)).toJson()).hasSize(2000);
        assertThatThrownBy(() -> Variant.parse("[".repeat(100_000))).hasMessageContaining("limit of 1000 levels");
    }

    @Test
    void damagedBytesAreRefusedOrReadAsAnotherValue() {
        Variant sound = Variant.parse("{\"a\": [1, 2.5, \"text\", {\"b\": null}], \"c\": 1e0, \"d\": 70000}");
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 5000; i++) {
            byte[][] parts = {sound.metadata(), sound.value()};
            byte[] part = parts[random.nextInt(2)];
            part[random.nextInt(part.length)] = (byte) random.nextInt();
            try {
                assertThat(Variant.ofEncoded(parts[0], parts[1]).toJson()).isNotEmpty();
            } catch (BadInputException e) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(1000);
    }
}
