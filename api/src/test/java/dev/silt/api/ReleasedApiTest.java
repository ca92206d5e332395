package dev.silt.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** See this module's README.md for what to do when it fails. */
class ReleasedApiTest {
    private static final Path RELEASED = Path.of("released.txt");
    private static final Path BREAKS = Path.of("breaks.txt");
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private static Map<String, String> broken;
    private static List<Break> deliberate;

    private record Break(String start, String changelogWords) {
        boolean covers(String line) {
            return line.startsWith(start);
        }
    }

    @BeforeAll
    static void compileTheReleasedApi() throws IOException {
        if (System.getProperty("silt.api.release") != null) {
            Files.write(RELEASED, ApiListing.of(CLASS_PATH, "dev.silt"));
            Files.write(BREAKS, Files.readAllLines(BREAKS).subList(0, 1));
        }
        broken = ApiUses.broken(Files.readAllLines(RELEASED), CLASS_PATH);
        deliberate = Files.readAllLines(BREAKS).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" \\| ", 2))
                .map(parts -> new Break(parts[0], parts[1]))
                .toList();
    }

    @Test
    void aProgramForTheLastReleaseStillCompiles() {
        Map<String, String> unintended = new TreeMap<>(broken);
        unintended.keySet().removeIf(line -> deliberate.stream().anyMatch(known -> known.covers(line)));

        assertThat(unintended)
                .withFailMessage(() -> unintended.entrySet().stream()
                        .map(line -> line.getKey() + "\n    " + line.getValue())
                        .collect(joining("\n", "These no longer compile. See api/README.md.\n", "")))
                .isEmpty();
    }

    @Test
    void eachDeliberateBreakIsRealAndHasItsUpgradeStep() throws IOException {
        List<String> changelog = Files.readAllLines(Path.of("../CHANGELOG.md"));

        for (Break known : deliberate) {
            assertThat(broken.keySet()).as("what broke, for %s", known.start).anyMatch(known::covers);
            assertThat(changelog.stream()
                            .anyMatch(row -> row.contains(known.changelogWords) && row.matches("\\| .+ \\| .+ \\|")))
                    .as("CHANGELOG.md has a row with a step, and with the words %s", known.changelogWords)
                    .isTrue();
        }
    }

    @Test
    void todaysApiCanBeListedForTheNextRelease() throws IOException {
        List<String> listing = ApiListing.of(CLASS_PATH, "dev.silt");

        assertThat(listing).contains("dev.silt.table.DeltaTable#open(String): dev.silt.table.DeltaTable; static");
        assertThat(ApiUses.broken(listing, CLASS_PATH)).isEmpty();
    }

    @Test
    void everyLibraryOfTheBomIsChecked() throws IOException {
        assertThat(artifacts("pom.xml"))
                .containsAll(artifacts("../bom/pom.xml").stream()
                        .filter(name -> !name.equals("silt-bom"))
                        .toList());
    }

    private static List<String> artifacts(String pom) throws IOException {
        return Pattern.compile("<artifactId>(silt-[^<]+)")
                .matcher(Files.readString(Path.of(pom)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
