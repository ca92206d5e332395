package dev.silt.columnar.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.testing.Corpus;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.variant.JavaVariants;
import dev.silt.columnar.variant.Variant;
import dev.silt.columnar.variant.VariantBytes;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The folders {@code variant} and {@code shredded_variant} of apache/parquet-testing. */
@Tag("corpus")
class CorpusVariantsTest {
    private static Path folder(String name) {
        Path folder = Corpus.resolve("variant/" + name);
        assumeTrue(Files.isDirectory(folder), "the corpus has no variant files");
        return folder;
    }

    @TestFactory
    Stream<DynamicTest> eachShreddedFileGivesItsVariantsOrIsRefused() throws IOException {
        Path folder = folder("shredded_variant");
        List<?> cases = (List<?>)
                Variant.parse(Files.readString(folder.resolve("cases.json"))).toJava();
        assertThat(cases).hasSizeGreaterThan(130);
        return cases.stream()
                .map(entry -> (Map<?, ?>) entry)
                .filter(entry -> entry.containsKey("parquet_file"))
                .map(entry ->
                        DynamicTest.dynamicTest(entry.get("parquet_file").toString(), () -> check(folder, entry)));
    }

    private static void check(Path folder, Map<?, ?> entry) throws IOException {
        Path file = folder.resolve((String) entry.get("parquet_file"));
        // A reader may refuse a file that has a field both shredded and not, or take the shredded one.
        if (entry.containsKey("error_message")
                || (entry.containsKey("notes") && entry.get("test").toString().endsWith("Conflict"))) {
            assertThatThrownBy(() -> read(file))
                    .isInstanceOf(SiltException.class)
                    .hasMessageContainingAll(file.toString(), "variant");
            return;
        }
        List<Object> expected = new ArrayList<>();
        for (Object name :
                entry.get("variant_files") instanceof List<?> names ? names : List.of(entry.get("variant_file"))) {
            expected.add(name == null ? null : typed(Files.readAllBytes(folder.resolve((String) name))));
        }
        assertThat(read(file)).isEqualTo(expected);
    }

    private static List<Object> read(Path file) {
        List<Object> variants = new ArrayList<>();
        try (Resources resources = Resources.defaults();
                BatchSource rows = ParquetInput.of(List.of(file)).open(null, resources)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    Object variant = batch.column("var").get(row);
                    variants.add(variant == null ? null : typed(VariantBytes.unwrap(variant)));
                }
            }
        }
        return variants;
    }

    /** The exact type of the whole, and the Java values of all that it holds. */
    private static Object typed(byte[] bytes) {
        return VariantBytes.read(
                bytes,
                0,
                bytes.length,
                variant -> Arrays.asList(variant.getType(), Rows.comparable(JavaVariants.decode(variant))));
    }

    @Test
    void eachEncodedValueGivesItsJson() throws IOException {
        Path folder = folder("variant");
        // The listing has a comma too many, passes these numbers through a double, and spells times in its own way.
        String listing =
                Files.readString(folder.resolve("data_dictionary.json")).replaceFirst(",\\s*}\\s*$", "}");
        Map<Object, Object> expected =
                new HashMap<>((Map<?, ?>) Variant.parse(listing).toJava());
        expected.putAll(Map.of(
                "primitive_decimal16", new BigDecimal("12345678912345678.90"),
                "primitive_float", 1234567940f,
                "primitive_double", 1234567890.1234,
                "primitive_time", "12:33:54.123456",
                "primitive_timestamp", "2025-04-16 16:34:56.78+00:00",
                "primitive_timestamp_nanos", "2024-11-07 12:33:54.123456789+00:00",
                "primitive_timestampntz_nanos", "2024-11-07 12:33:54.123456789"));

        assertThat(expected).hasSizeGreaterThan(25);
        for (Map.Entry<Object, Object> entry : expected.entrySet()) {
            Variant variant = Variant.ofEncoded(
                    Files.readAllBytes(folder.resolve(entry.getKey() + ".metadata")),
                    Files.readAllBytes(folder.resolve(entry.getKey() + ".value")));
            assertThat(variant)
                    .as("%s", entry.getKey())
                    .hasToString(Variant.of(entry.getValue()).toJson());
        }
    }
}
