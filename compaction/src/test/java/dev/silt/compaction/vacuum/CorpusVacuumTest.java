package dev.silt.compaction.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.testing.Corpus;
import dev.silt.compaction.health.Inspection;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.commit.MissingFiles;
import dev.silt.table.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("corpus")
class CorpusVacuumTest {
    @TempDir
    Path folder;

    @Test
    void otherWritersTablesKeepEveryLiveFile() throws IOException {
        ManualClock clock = new ManualClock();
        clock.advance(Duration.ofDays(8));
        int vacuumed = 0;
        int deleted = 0;
        try (Stream<Path> sources = Files.list(Corpus.resolve("tables"))) {
            for (Path source : sources.filter(path -> Files.isDirectory(path.resolve("_delta_log")))
                    .toList()) {
                try {
                    DeltaTable table =
                            DeltaTable.open(copy(source), SiltContext.defaults().withClock(clock));
                    List<String> live = MissingFiles.pathsOf(table.snapshot().files());
                    List<String> missing =
                            MissingFiles.among(live, Internals.log(table).storage());
                    assertThat(Inspection.of(table).run().files())
                            .isEqualTo(table.snapshot().files().size());
                    deleted += Vacuum.of(table).run().files().size();
                    assertThat(MissingFiles.among(live, Internals.log(table).storage()))
                            .as("%s", source)
                            .isEqualTo(missing);
                    vacuumed++;
                } catch (UnsupportedFeatureException refused) {
                    assertThat(refused).hasMessageContaining("table feature");
                }
            }
        }
        assertThat(vacuumed).isGreaterThan(70);
        assertThat(deleted).isPositive();
    }

    private Path copy(Path table) throws IOException {
        Path copy = folder.resolve(table.getFileName());
        try (Stream<Path> files = Files.walk(table)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(table.relativize(file)));
            }
        }
        return copy;
    }
}
