package dev.silt.compaction.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.task.Resources;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderListingTest {
    @Test
    void aListingThatSpillsFindsEachNameInAnyScript(@TempDir Path folder) throws IOException {
        Storage storage = Storage.at(folder.toString());
        List<String> starts = List.of("a", "a/b", "a-b", "é", "Ａ", "😀");
        List<String> paths = IntStream.range(0, 1500)
                .mapToObj(i -> starts.get(i % starts.size()) + i)
                .toList();
        for (int i = 0; i < paths.size(); i++) {
            storage.overwrite(paths.get(i), new byte[i % 7]);
        }

        try (Resources resources = Resources.defaults().withBudget(16 << 10);
                FolderListing listing = new FolderListing(storage, Long.MAX_VALUE, resources)) {
            assertThat(listing.count()).isEqualTo(paths.size());
            for (int i = 0; i < paths.size(); i++) {
                int file = listing.search(paths.get(i));
                assertThat(listing.path(file)).isEqualTo(paths.get(i));
                assertThat(listing.size(file)).isEqualTo(i % 7);
                assertThat(listing.search(paths.get(i) + "x")).isNegative();
            }
        }
    }
}
