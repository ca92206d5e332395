package dev.silt.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.sql.parser.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps {@code bench/fuzz/run} working. The fuzzer itself is not part of the build. */
class SamplesTest {
    @ParameterizedTest
    @EnumSource
    void eachSampleIsAcceptedAndAMutationGivesAResultOrAClearError(Target target, @TempDir Path folder)
            throws IOException {
        List<Sample> samples = target.samples(folder);
        Random random = new Random(1);
        SoftAssertions.assertSoftly(softly -> samples.forEach(sample -> {
            softly.assertThatCode(() -> sample.reader().accept(sample.bytes()))
                    .as(sample.name())
                    .doesNotThrowAnyException();
            byte[] mutated = BlindFuzzer.mutate(sample.bytes(), random);
            softly.assertThatCode(() -> Oracle.accepts(() -> sample.reader().accept(mutated)))
                    .as(sample.name())
                    .doesNotThrowAnyException();
        }));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "VACUUM 'folder'",
                "INSERT INTO delta.`folder` VALUES (1)",
                "WITH w AS (SELECT * FROM (SELECT * FROM csv.`file`) u) SELECT 1",
                "MERGE INTO t USING delta.`folder` u ON true WHEN MATCHED THEN DELETE",
                "SELECT * FROM table_changes('delta.`folder`', 1)",
                "CREATE TABLE u (id INT) LOCATION 'folder'"
            })
    void aStatementThatNamesAPathIsNotRun(String statement) {
        assertThat(StatementSamples.isSafe(Script.single(statement))).isFalse();
    }
}
