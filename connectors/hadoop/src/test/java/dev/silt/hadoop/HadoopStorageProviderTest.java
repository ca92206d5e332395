package dev.silt.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.lang.ref.Reference;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;

class HadoopStorageProviderTest {
    private static final Set<String> OPEN = ConcurrentHashMap.newKeySet();

    /** Notes the keys of the file systems that are open. */
    public static final class Watched extends RawLocalFileSystem {
        @Override
        public void initialize(URI uri, Configuration configuration) throws IOException {
            super.initialize(uri, configuration);
            OPEN.add(configuration.get("key"));
        }

        @Override
        public String getScheme() {
            return "watched";
        }

        @Override
        public void close() throws IOException {
            OPEN.remove(getConf().get("key"));
            super.close();
        }
    }

    private static Storage open(String key) {
        return new HadoopStorageProvider()
                .open("watched://host/table", Map.of("fs.watched.impl", Watched.class.getName(), "key", key));
    }

    @Test
    void fileSystemsOfOptionsThatNoTableUsesAnyMoreAreClosed() {
        Storage kept = open("kept");
        try {
            for (int i = 0; i < 10; i++) {
                open("rotated " + i);
            }
            System.gc();
            open("newest");

            assertThat(OPEN)
                    .containsExactlyInAnyOrder("kept", "rotated 6", "rotated 7", "rotated 8", "rotated 9", "newest");
        } finally {
            Reference.reachabilityFence(kept);
        }
    }
}
