package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HalfSurrogateTest {
    private static final String HALF = "\ud83d";
    private static final StructType SCHEMA = new StructType().add("name", StringType.STRING);

    @TempDir
    Path folder;

    @Test
    void halfOfAPairIsNeverTakenForAQuestionMark() {
        DeltaTable table = DeltaTable.at(folder.toString());
        table.append(List.of(Batch.of(SCHEMA, Vector.of(StringType.STRING, List.of("?", "😀")))));

        assertThatThrownBy(() -> table.delete("name = ?", HALF)).hasMessageContaining("surrogate");
        assertThatThrownBy(() -> Vector.of(StringType.STRING, List.of("😀\ude00")))
                .hasMessageContaining("surrogate");
        assertThatThrownBy(() -> new BytesBuilder(StringType.STRING, 1).append(HALF + "a"))
                .hasMessageContaining("surrogate");
        assertThat(table.snapshot().scan().count()).isEqualTo(2);
    }

    @Test
    void aBoundThatWasCutInsideAPairPrunesNothingBeforeOrAfterACheckpoint() throws IOException {
        DeltaTable.at(folder.toString())
                .append(List.of(Batch.of(SCHEMA, Vector.of(StringType.STRING, List.of("a😀")))));
        try (Stream<Path> log = Files.list(folder.resolve("_delta_log"))) {
            for (Path file : log.toList()) {
                if (file.toString().endsWith(".crc")) {
                    Files.delete(file);
                } else if (file.toString().endsWith(".json")) {
                    String cut = Files.readString(file)
                            .replaceAll(
                                    "(m..Values\\\\\":\\{\\\\\"name\\\\\":\\\\\")a[^\"]*\\\\\"", "$1a\\\\ud83d\\\\\"");
                    assertThat(cut).contains("a\\ud83d\\\"}");
                    Files.writeString(file, cut);
                }
            }
        }

        assertThat(matches()).isEqualTo(1);
        DeltaTable.open(folder.toString()).checkpoint();
        assertThat(matches()).isEqualTo(1);
    }

    private long matches() {
        return DeltaTable.open(folder.toString())
                .snapshot()
                .scan()
                .where("name = ?", "a😀")
                .count();
    }
}
