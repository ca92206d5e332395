package dev.silt.manual;

import static dev.silt.manual.Page.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinksTest {
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```$");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!\\w+:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern PATH_OF_A_PAGE = Pattern.compile("(?<![\\w/])(docs/[\\w/-]+\\.md(?:#[\\w-]+)?)");

    @Test
    void everyRelativeLinkLeadsToAFileAndItsHeading() throws IOException {
        List<Link> links = new ArrayList<>();
        for (Path file : sources(ROOT)) {
            if (file.toString().endsWith(".md")) {
                find(RELATIVE_LINK, prose(file)).forEach(target -> links.add(new Link(file, file.getParent(), target)));
            }
        }

        assertResolve(links);
    }

    @Test
    void everyPageThatASourceFileNamesExists() throws IOException {
        List<Link> links = new ArrayList<>();
        for (Path file : sources(ROOT)) {
            // Any bytes are valid in this charset, and some of the files are not text.
            find(PATH_OF_A_PAGE, Files.readString(file, StandardCharsets.ISO_8859_1))
                    .forEach(target -> links.add(new Link(file, ROOT, target)));
        }

        assertResolve(links);
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(find(RELATIVE_LINK, prose(ROOT.resolve("README.md"))).map(ROOT::resolve))
                .containsAll(sources(ROOT.resolve("docs")));
    }

    private static void assertResolve(List<Link> links) throws IOException {
        List<Link> broken = new ArrayList<>();
        for (Link link : links) {
            if (!link.resolves()) {
                broken.add(link);
            }
        }
        assertThat(links).isNotEmpty();
        assertThat(broken).isEmpty();
    }

    private record Link(Path file, Path base, String target) {
        boolean resolves() throws IOException {
            String[] parts = target.split("#", 2);
            Path linked = parts[0].isEmpty() ? file : base.resolve(parts[0]);
            return Files.exists(linked)
                    && (parts.length == 1
                            || find(HEADING, prose(linked))
                                    .map(LinksTest::anchor)
                                    .anyMatch(parts[1]::equals));
        }
    }

    /** The anchor that GitHub gives a heading. */
    private static String anchor(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }

    private static String prose(Path page) throws IOException {
        return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    private static Stream<String> find(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1));
    }

    /** The files under a folder, without the output of builds and the hidden folders of tools. */
    private static List<Path> sources(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.toList()) {
                String name = entry.getFileName().toString();
                if (Files.isRegularFile(entry)) {
                    files.add(entry);
                } else if (name.equals(".ci") || !name.matches("\\..*|target|lake")) {
                    files.addAll(sources(entry));
                }
            }
        }
        return files;
    }
}
