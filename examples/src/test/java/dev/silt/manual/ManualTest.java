package dev.silt.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the examples as the pages have them, and compares what they print with what the pages show. */
class ManualTest {
    private static final Set<String> PURE_REFERENCE = Set.of(
            "docs/reference/deleted-keys.md",
            "docs/reference/files.md",
            "docs/reference/guarantees.md",
            "docs/reference/protocol.md");

    /** These open with a project or a configuration. Beside each is the test of that. */
    private static final Set<String> TESTED_ELSEWHERE = Set.of(
            "docs/start/install.md", // .ci/package
            "docs/start/tutorial.md", // TutorialTest
            "docs/service/lambda.md", // ZipIT
            "docs/service/service.md", // ReadingsServiceTest
            "docs/service/testing.md", // PaymentsTest
            "docs/storage/spark.md", // SparkLogStoreTest
            "docs/stream/kafka-connect.md"); // PostgresMirrorTest

    /** Their opening programs are only compiled here. {@link ManualOnServersTest} runs all but Unity Catalog's. */
    private static final Set<String> NEED_A_SERVER = Set.of(
            "docs/catalogs/glue.md",
            "docs/catalogs/unity-catalog.md",
            "docs/storage/azure.md",
            "docs/storage/gcs.md",
            "docs/storage/object-stores.md",
            "docs/storage/s3.md",
            "docs/stream/flink.md",
            "docs/stream/kafka.md");

    @Test
    void everyGuideOpensWithAnExample() throws IOException {
        List<String> without = Page.manual().stream()
                .filter(page -> page.opening().examples().isEmpty())
                .map(Page::name)
                .filter(name -> !PURE_REFERENCE.contains(name))
                .toList();

        assertThat(without).containsExactlyInAnyOrderElementsOf(TESTED_ELSEWHERE);
    }

    @TestFactory
    List<DynamicTest> eachExamplePrintsWhatItsPageShows(@TempDir Path folder) throws Exception {
        List<Page> pages = new ArrayList<>(Page.manual());
        pages.add(Page.read("README.md"));
        List<Page.Example> needServers = NEED_A_SERVER.stream()
                .flatMap(name -> Page.read(name).opening().examples().stream())
                .toList();

        return new Examples(pages, folder).run(example -> !needServers.contains(example), UnaryOperator.identity());
    }

    @ParameterizedTest
    @CsvSource({
        "testing,src/test,PaymentsTest",
        "service,service/src/main,service/Reading",
        "service,service/src/main,service/ReadingsService",
        "service,service/src/main,service/ReadingsController",
        "service,service/src/main,service/AppenderHealth"
    })
    void aPageThatShowsAFileOfAProjectShowsItAsItIs(String page, String sources, String type) throws IOException {
        List<String> source = Files.readAllLines(Path.of(sources, "java/dev/silt/examples", type + ".java"));

        assertThat(Page.read("docs/service/" + page + ".md").text().lines())
                .containsSequence(source.subList(2, source.size()));
    }
}
