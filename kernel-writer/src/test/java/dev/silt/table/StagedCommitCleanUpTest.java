package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.testing.InMemoryCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagedCommitCleanUpTest {
    @Test
    void aStagedCommitGoesWithItsVersion(@TempDir Path folder) throws IOException {
        InMemoryCatalog catalog = new InMemoryCatalog();
        catalog.allowed.add(CommitStore.Maintenance.LOG_CLEANUP);
        DeltaTable table = DeltaTable.create(folder.toString(), "id BIGINT")
                .commitStore(catalog)
                .run();
        for (long id = 1; id <= 3; id++) {
            table.append(List.of(Map.of("id", id)));
        }
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(60));
        DeltaTable.open(folder.toString(), SiltContext.defaults().withClock(later), catalog)
                .checkpoint();

        try (Stream<Path> staged = Files.list(folder.resolve("_delta_log/_staged_commits"))) {
            assertThat(staged.map(file -> Long.parseLong(file.getFileName().toString(), 0, 20, 10)))
                    .containsExactly(3L);
        }
        assertThat(table.snapshot().files()).hasSize(3);
    }
}
