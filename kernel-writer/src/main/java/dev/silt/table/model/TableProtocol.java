package dev.silt.table.model;

import dev.silt.columnar.Internal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@code protocol} action: what readers and writers of a table must support. The feature lists apply only from reader
 * version 3 and writer version 7.
 */
@Internal
public record TableProtocol(
        int minReaderVersion, int minWriterVersion, List<String> readerFeatures, List<String> writerFeatures)
        implements Action {

    /** The protocol of a new table that needs no feature. */
    public static final TableProtocol BASIC = new TableProtocol(1, 2, List.of(), List.of());

    public TableProtocol {
        readerFeatures = List.copyOf(readerFeatures);
        writerFeatures = List.copyOf(writerFeatures);
    }

    public boolean listsReaderFeatures() {
        return minReaderVersion >= 3;
    }

    public boolean listsWriterFeatures() {
        return minWriterVersion >= 7;
    }

    // Written by hand, because a record's generated equals and hashCode would slow a process's first commit.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableProtocol that
                && minReaderVersion == that.minReaderVersion
                && minWriterVersion == that.minWriterVersion
                && readerFeatures.equals(that.readerFeatures)
                && writerFeatures.equals(that.writerFeatures);
    }

    @Override
    public int hashCode() {
        return Objects.hash(minReaderVersion, minWriterVersion, writerFeatures);
    }
}
