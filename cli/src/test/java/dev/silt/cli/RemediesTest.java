package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemediesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Use mergeSchema() to add it, or overwriteSchema(). | Use --merge-schema to add it, or --overwrite-schema.
        Name them with header(...); add skipLines(3) | Name them with --header; add --skip-lines 3
        Say dateOrder(DMY), or keepTotalRow(true). | Say --date-order dmy, or --keep-total-row.
        As in encoding(Charset.forName("UTF-16LE")). | As in --encoding UTF-16LE.
        Use sameTopic("aB$1"). | Use --same-topic aB$1.
        It is damaged. Repair.of(table) mends it. | It is damaged. silt repair mends it.
        Column "use force() now" has no abs(1). | Column "use force() now" has no abs(1).
        """)
    void javaCallsBecomeOptionsAndTheUsersTextStays(String library, String command) {
        assertThat(Remedies.forCommand(library)).isEqualTo(command);
    }

    @Test
    void theLibrariesMessagesNameNoOptionOfTheCommand() throws IOException {
        Pattern option =
                Pattern.compile("\"[^\"\\n]*(\\(--|[a-z,] --)[a-z]{2}[a-z-]*\\b.*|\"[^\"\\n]*\\(silt [a-z]+\\).*");
        List<String> found = new ArrayList<>();
        for (String module : List.of("columnar", "kernel-writer", "compaction", "zorder", "connectors")) {
            try (Stream<Path> files = Files.walk(Path.of("..", module))) {
                for (Path file : files.filter(path -> path.toString().matches("(?!.*flink-job).*src.main.*\\.java"))
                        .toList()) {
                    option.matcher(Files.readString(file))
                            .results()
                            .forEach(match -> found.add(file.getFileName() + ": " + match.group()));
                }
            }
        }
        assertThat(found).isEmpty();
    }
}
