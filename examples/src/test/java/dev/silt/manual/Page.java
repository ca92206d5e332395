package dev.silt.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A page of the manual. An example on it is a block of {@code java} or {@code sh} whose next block is marked
 * {@code output}.
 *
 * @param name its path from the root of the repository
 */
record Page(String name, String text) {
    static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");

    record Example(String page, String language, String code, String output) {
        /** In the output that a page shows, three dots stand for any text on one line, such as a time. */
        void assertPrinted(String printed) {
            String pattern =
                    Stream.of(output.split("\\.\\.\\.", -1)).map(Pattern::quote).collect(joining(".*"));
            String trimmed = printed.replaceAll("(?m) +$", "");
            if (!trimmed.matches(pattern)) {
                assertThat(trimmed).as(page).isEqualTo(output);
            }
        }
    }

    static Page read(String name) {
        try {
            return new Page(name, Files.readString(ROOT.resolve(name)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The pages in the folders of {@code docs}. Those beside the folders are about the project. */
    static List<Page> manual() throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            return files.map(file -> ROOT.relativize(file).toString())
                    .filter(name -> name.matches("docs/.+/.+\\.md"))
                    .sorted()
                    .map(Page::read)
                    .toList();
        }
    }

    List<Example> examples() {
        List<MatchResult> blocks = BLOCK.matcher(text).results().toList();
        List<Example> examples = new ArrayList<>();
        for (int i = 1; i < blocks.size(); i++) {
            if (blocks.get(i).group(1).equals("output")) {
                MatchResult code = blocks.get(i - 1);
                assertThat(code.group(1)).as("An example in %s", name).isIn("java", "sh");
                examples.add(new Example(
                        name, code.group(1), code.group(2), blocks.get(i).group(2)));
            }
        }
        return examples;
    }

    /** The part before the first section. */
    Page opening() {
        return new Page(name, text.split("\n## ", 2)[0]);
    }

    /** Fails if the page lacks the text, so that a reworded example cannot reach for the server that it names. */
    Page replace(String old, String replacement) {
        assertThat(opening().text).as(name).contains(old);
        return new Page(name, text.replace(old, replacement));
    }
}
