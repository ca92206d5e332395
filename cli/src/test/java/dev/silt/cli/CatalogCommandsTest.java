package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogCommandsTest {
    @TempDir
    Path folder;

    private Silt silt(Object... arguments) throws IOException {
        Path settings = Files.writeString(
                folder.resolve("settings.properties"),
                "catalog.lake.type=folder\ncatalog.lake.path=" + folder + "/lake\n");
        return Silt.run(
                "{\"id\":1,\"v\":\"a\"}\n",
                false,
                Stream.concat(Stream.of(arguments), Stream.of("--settings", settings))
                        .toArray());
    }

    @Test
    void commandsTakeNames() throws IOException {
        silt("write", "lake.s.t", "-", "--property", "delta.enableChangeDataFeed=true")
                .succeeded();
        silt("merge", "lake.s.t", "-", "--on", "id").succeeded();
        silt("sync", "lake.s.t", "lake.s.synced", "--on", "id").succeeded();
        silt("clone", "lake.s.synced", "lake.s.copy").succeeded();
        assertThat(silt("ingest", "lake.s.copy", "-", "--dead-letters", "lake.s.dead")
                        .status())
                .isZero();
        for (String command : List.of("verify", "repair", "inspect", "history", "optimize", "vacuum", "checkpoint")) {
            silt(command, "lake.s.copy").succeeded();
        }

        assertThat(silt("read", "lake.s.copy", "--format", "csv").succeeded()).isEqualTo("id,v\n1,a\n1,a\n");
        assertThat(silt("maintain", "lake.s").succeeded())
                .contains("lake.s.copy:", "lake.s.dead:", "lake.s.synced:", "lake.s.t:");
        assertThat(silt("sql", "SHOW TABLES IN s", "--format", "csv").succeeded())
                .hasLineCount(5);
    }

    @Test
    void aNameThatLeadsNowhereIsAnError() throws IOException {
        silt("write", "laek.s.t", "-").failed(1, "no catalog called laek");
        silt("verify", "lake.s.t").failed(1, "lake.s.t is not a table in its catalog");
        assertThat(Path.of("laek.s.t")).doesNotExist();
    }
}
