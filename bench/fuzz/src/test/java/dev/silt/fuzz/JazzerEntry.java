package dev.silt.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What Jazzer calls. It runs in a target's folder. */
public final class JazzerEntry {
    private static List<Sample> samples;

    private JazzerEntry() {}

    /** Writes the samples of the named target to the corpus, which Jazzer reads next. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        samples = Target.named(arguments[0]).samples(Path.of("").toAbsolutePath());
        for (int i = 0; i < samples.size(); i++) {
            byte[] input = Inputs.of(i, samples.get(i).bytes());
            Files.write(Path.of("corpus", "sample-" + i), input);
            // Classes are instrumented as they load, which would count against the time limit of an input.
            Inputs.run(samples, input);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        Inputs.run(samples, input);
    }
}
