package dev.silt.manual;

import static java.util.stream.Collectors.joining;

import dev.silt.services.Broker;
import dev.silt.services.Minio;
import dev.silt.services.Moto;
import dev.silt.services.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the opening programs that need a server, with their addresses and credentials changed to those on loopback. */
@Tag("services")
class ManualOnServersTest {
    private static final String REGION = "Map.of(\"aws.region\", \"eu-west-1\")";
    private static final String FLINK_ON_LOOPBACK = literal(Map.of(
            "rest.bind-address", "127.0.0.1",
            "jobmanager.bind-host", "127.0.0.1",
            "taskmanager.bind-host", "127.0.0.1"));

    @TestFactory
    List<DynamicTest> eachProgramPrintsWhatItsPageShows(@TempDir Path folder, @TempDir Path kafka) throws Exception {
        String aws = literal(
                Minio.endpoint().options("glue.endpoint", Moto.endpoint().url()));
        try (Broker broker = new Broker(kafka)) {
            List<Page> pages = List.of(
                    opening("storage/object-stores").replace(REGION, aws),
                    opening("storage/s3").replace(REGION, aws),
                    opening("catalogs/glue").replace(REGION, aws),
                    opening("storage/azure").replace("Map.of(\"azure.account\", \"contoso\")", optionsOf(Store.AZURE)),
                    opening("storage/gcs").replace("Map.of(\"gcs.keyFile\", \"key.json\")", optionsOf(Store.GCS)),
                    opening("stream/kafka").replace("localhost:9092", broker.address),
                    opening("stream/flink")
                            .replace(
                                    "getExecutionEnvironment()",
                                    "getExecutionEnvironment(org.apache.flink.configuration.Configuration.fromMap("
                                            + FLINK_ON_LOOPBACK + "))"));

            return new Examples(pages, folder).run(example -> true, Store.S3::configure);
        }
    }

    private static Page opening(String name) {
        return Page.read("docs/" + name + ".md").opening();
    }

    private static String optionsOf(Store store) {
        return literal(store.options(store.endpoint()));
    }

    private static String literal(Map<String, String> map) {
        return map.entrySet().stream()
                .map(entry -> "\"%s\", \"%s\"".formatted(entry.getKey(), entry.getValue()))
                .collect(joining(", ", "java.util.Map.of(", ")"));
    }
}
