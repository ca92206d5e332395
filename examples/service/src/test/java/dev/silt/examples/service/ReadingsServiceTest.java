package dev.silt.examples.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.Appender;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.util.FileSystemUtils;

/** The whole application, on a table in a temporary folder. */
@Tag("services")
@Timeout(120)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReadingsServiceTest {
    private static final String GOOD =
            "{\"id\": \"a\", \"time\": \"2026-01-31T10:00:00Z\", \"sensor\": \"boiler\", \"value\": 21.5}";

    @TempDir
    static Path folder;

    private static ConfigurableApplicationContext application;
    private static Http http;

    @BeforeAll
    static void start() {
        application = SpringApplication.run(
                ReadingsService.class,
                "--readings.table=" + folder.resolve("readings"),
                "--server.port=0",
                "--management.server.port=0",
                "--spring.main.banner-mode=off",
                "--logging.level.root=off");
        Environment settings = application.getEnvironment();
        http = new Http(
                settings.getRequiredProperty("local.server.port", int.class),
                settings.getRequiredProperty("local.management.port", int.class));
    }

    @AfterAll
    static void stop() {
        application.close();
    }

    @Test
    void theAnswerNamesTheVersionThatHasTheRows() throws Exception {
        HttpResponse<String> answer = http.post("[" + GOOD + "]");

        assertThat(answer.body()).isEqualTo("{\"rows\":1,\"version\":1}");
        assertThat(stored()).containsExactly(new Reading("a", Instant.parse("2026-01-31T10:00:00Z"), "boiler", 21.5));
        assertThat(http.actuator("health").statusCode()).isEqualTo(200);
    }

    @Test
    void noRowsAreNoError() throws Exception {
        assertThat(http.post("[]").body()).startsWith("{\"rows\":0,");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "{",
                "{\"id\": \"b\"}",
                "{\"id\": \"b\", \"time\": \"soon\"}",
                "{\"id\": \"b\", \"time\": \"2026-01-31T10:00:00Z\", \"valeu\": 1}",
                GOOD + "] [" + GOOD
            })
    void oneBadRowRefusesItsRequest(String bad) throws Exception {
        List<Reading> before = stored();

        HttpResponse<String> answer = http.post("[" + GOOD + ", " + bad + "]");

        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(400);
        application.getBean(Appender.class).flush();
        assertThat(stored()).isEqualTo(before);
    }

    @Test
    void aBodyOfTooGreatOrUnknownLengthIsRefused() throws Exception {
        assertThat(http.post("[" + " ".repeat(1 << 20) + "]").statusCode()).isEqualTo(413);
        assertThat(http.post(BodyPublishers.fromPublisher(BodyPublishers.ofString("[]")))
                        .statusCode())
                .isEqualTo(411);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aDroppedTableStopsTheAppenderAndAsksForARestart() throws Exception {
        FileSystemUtils.deleteRecursively(folder.resolve("readings"));

        for (int request = 0; request < 2; request++) {
            assertThat(http.post("[" + GOOD + "]").statusCode()).isEqualTo(503);
        }
        assertThat(http.actuator("health/liveness").statusCode()).isEqualTo(503);
        assertThat(http.actuator("info").body()).contains("STOPPED", "failure");
    }

    private static List<Reading> stored() {
        try (Stream<Reading> rows =
                DeltaTable.open(folder.resolve("readings")).snapshot().scan().stream(Reading.class)) {
            return rows.toList();
        }
    }
}
