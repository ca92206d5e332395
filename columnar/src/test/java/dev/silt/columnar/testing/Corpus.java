package dev.silt.columnar.testing;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;

/** The public test data, which is not part of the project. */
public final class Corpus {
    private Corpus() {}

    /**
     * A file or folder in the corpus. Skips the calling test if {@code -Dsilt.corpus} is not set. Give that test the
     * tag {@code corpus}, by which CI finds it.
     */
    public static Path resolve(String name) {
        String folder = System.getProperty("silt.corpus", "");
        assumeFalse(folder.isBlank(), "-Dsilt.corpus is not set");
        return Path.of(folder).resolve(name);
    }
}
