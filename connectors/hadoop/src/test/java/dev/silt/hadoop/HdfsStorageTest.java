package dev.silt.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.storage.Storage;
import dev.silt.table.testing.StorageContract;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A name node and a data node in this process, which listen on loopback only. */
@Tag("services")
@Timeout(180)
class HdfsStorageTest extends StorageContract {
    private static final int WRITERS = 4;
    private static final int COMMITS = 24;
    private static MiniDFSCluster cluster;

    record Event(long id, String name) {}

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        cluster = new MiniDFSCluster.Builder(new Configuration(), folder.toFile()).build();
        cluster.waitActive();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Override
    protected Storage newStorage() {
        return Storage.at(newLocation(), Map.of());
    }

    @Test
    void racingWritersLoseNoCommitAndLeaveNoTemporaryFile() throws Exception {
        String location = newLocation();
        DeltaTable.create(location, Event.class).partitionBy("name").run();
        List<Event> events = LongStream.range(0, COMMITS)
                .mapToObj(id -> new Event(id, "at 09:3" + id % 2))
                .toList();

        ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
        try {
            for (Future<?> append : events.stream()
                    .map(event -> writers.submit(() -> DeltaTable.open(location).append(List.of(event))))
                    .toList()) {
                append.get();
            }
        } finally {
            writers.shutdownNow();
        }

        DeltaTable table = DeltaTable.open(location);
        assertThat(table.checkpoint()).isEqualTo(COMMITS);
        table.delete("id = 0");
        assertThat(DeltaTable.open(location).snapshot().scan().stream(Event.class))
                .containsExactlyInAnyOrderElementsOf(events.subList(1, COMMITS));
        assertThat(Internals.log(table).storage().listRecursively(""))
                .toIterable()
                .noneMatch(file -> file.name().endsWith(".tmp"));
    }

    private static String newLocation() {
        return "hdfs://127.0.0.1:" + cluster.getNameNodePort() + "/" + UUID.randomUUID();
    }
}
