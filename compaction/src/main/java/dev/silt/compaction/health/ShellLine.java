package dev.silt.compaction.health;

import dev.silt.columnar.Internal;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@code silt} command as it is typed into a POSIX shell. */
@Internal
public final class ShellLine {
    private ShellLine() {}

    public static String of(String... arguments) {
        return Stream.of(arguments).map(ShellLine::quoted).collect(Collectors.joining(" ", "silt ", ""));
    }

    private static String quoted(String word) {
        if (word.matches("[\\w/.,:@+-][\\w/.,:@+=-]*")) {
            return word;
        }
        // A word with SQL's single quotes is easier to read in double quotes, if the shell would expand nothing in it.
        return word.matches("[^\"$`\\\\!]*'[^\"$`\\\\!]*") ? '"' + word + '"' : "'" + word.replace("'", "'\\''") + "'";
    }
}
