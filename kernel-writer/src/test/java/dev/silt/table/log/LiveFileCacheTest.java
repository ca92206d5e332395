package dev.silt.table.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.model.DataFile;
import dev.silt.table.testing.LogFixture;
import java.util.List;
import org.junit.jupiter.api.Test;

class LiveFileCacheTest {
    @Test
    void filesFoundForOneVersionServeThoseMadeFromItMeanwhile() {
        LiveFileCache older = new LiveFileCache();
        LiveFileCache newer = older.after(new LogEntry(1, List.copyOf(LogFixture.files("b"))));
        assertThat(newer.files()).isNull();
        older.cache(LogFixture.files("a"));
        assertThat(newer.files()).map(DataFile::path).containsExactly("a", "b");
    }
}
