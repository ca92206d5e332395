package dev.silt.compaction.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.testing.Corpus;
import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("corpus")
class CorpusVerifyTest {
    @Test
    void otherWritersTablesHaveNoFault() throws IOException {
        int sound = 0;
        try (Stream<Path> tables = Files.list(Corpus.resolve("tables"))) {
            for (Path table : tables.filter(path -> Files.isDirectory(path.resolve("_delta_log")))
                    .sorted()
                    .toList()) {
                try {
                    VerifyResult result =
                            Verify.of(DeltaTable.at(table.toString())).deep().run();
                    assertThat(result.faults()).as("%s", table).isEmpty();
                    sound++;
                } catch (UnsupportedFeatureException refused) {
                    assertThat(refused).hasMessageContaining("table feature");
                }
            }
        }
        assertThat(sound).isGreaterThan(70);
    }
}
