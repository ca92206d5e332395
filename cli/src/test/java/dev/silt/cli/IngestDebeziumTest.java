package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IngestDebeziumTest {
    private static final String EVENTS = """
            {"op":"r","after":{"id":9,"v":"truncated"},"source":{"connector":"postgresql","lsn":1}}
            {"op":"t","source":{"connector":"postgresql","lsn":2}}
            {"op":"c","after":{"id":1,"v":"large"},"source":{"connector":"postgresql","lsn":3}}
            {"op":"d","before":{"id":1,"v":""},"source":{"connector":"postgresql","lsn":4}}
            null
            {"op":"c","after":{"id":2,"v":"__debezium_unavailable_value","n":5},"source":{"connector":"postgresql","lsn":4}}
            """;

    @TempDir
    Path table;

    @Test
    void linesOfEventsMakeAMirrorThatAReplayLeavesAlone() {
        for (int run = 0; run < 2; run++) {
            ingest("--upsert-on", "id", "--max-delay", "1h").succeeded();
            assertThat(Silt.rows(table, "--columns", "id,v,n")).containsExactly("2,large,5");
        }
    }

    @Test
    void errorsNameTheOptionsToGiveOrLeaveOut() {
        ingest().failed(1, "--upsert-on");
        ingest("--upsert-on", "id", "--sequence-by", "n").failed(1, "Leave out --sequence-by and --delete-when");
    }

    private Silt ingest(Object... options) {
        return Silt.run(
                EVENTS,
                false,
                Stream.concat(Stream.of("ingest", table, "-", "--format", "debezium"), Stream.of(options))
                        .toArray());
    }
}
