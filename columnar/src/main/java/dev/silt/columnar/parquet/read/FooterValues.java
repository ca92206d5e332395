package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Internal;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.jspecify.annotations.Nullable;

/** The key-value metadata in a file's footer. */
@Internal
public final class FooterValues {
    private FooterValues() {}

    /** The value of a key, which is empty if the key has none, or null if the footer lacks the key. */
    public static @Nullable String of(ParquetFile file, String key) {
        return of(file.footer(), key);
    }

    static @Nullable String of(FileMetaData footer, String key) {
        for (KeyValue entry : Objects.requireNonNullElse(footer.getKey_value_metadata(), List.<KeyValue>of())) {
            if (entry.getKey().equals(key)) {
                return Objects.requireNonNullElse(entry.getValue(), "");
            }
        }
        return null;
    }
}
