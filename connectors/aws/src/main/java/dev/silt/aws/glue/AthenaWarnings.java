package dev.silt.aws.glue;

import dev.silt.table.log.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What a table uses that Athena is not known to read. */
final class AthenaWarnings {
    private AthenaWarnings() {}

    static List<String> of(TableState state) {
        Set<String> features = new TreeSet<>(state.protocol().readerFeatures());
        if (state.protocol().minReaderVersion() == 2) {
            features.add("columnMapping");
        }
        List<String> warnings = new ArrayList<>();
        for (String feature : features) {
            warnings.add("Athena is not known to read tables with the feature " + feature + ".");
        }
        if (!state.metadata().properties().flag("silt.plainEncodings", false)) {
            warnings.add(
                    "Athena is not known to read Parquet's DELTA encodings. To do without them in new files, set the"
                            + " table property silt.plainEncodings=true.");
        }
        return List.copyOf(warnings);
    }
}
