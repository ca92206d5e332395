package dev.silt.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.services.Head;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.Snapshot;
import dev.silt.table.log.TableState;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RequestCountTest extends ProxiedTest {
    @Test
    void aWarmAppendMakesFourRequestsAtAnyAge() {
        DeltaTable table = table();
        for (int version = 1; version < 45; version++) {
            table.append(event(version));
            List<Head> requests = proxy.takeRequests();
            if (version % 10 != 0) {
                assertThat(requests).map(Head::method).containsExactly("GET", "PUT", "HEAD", "PUT");
                assertThat(requests.get(0).target()).contains("start-after=", "0" + (version - 1));
            }
        }
        DeltaTable cold = DeltaTable.open(location, proxied());
        assertThat(proxy.takeRequests()).noneMatch(request -> request.target().endsWith(".parquet"));
        assertThat(Internals.state(cold.snapshot()).fileCount()).isEqualTo(45);
        assertThat(ids(cold)).hasSize(45);
    }

    @Test
    void commitsAfterTheCheckpointAreFetchedTogether() {
        DeltaTable table = table();
        table.setProperties(Map.of("delta.checkpointInterval", "1000"));
        LongStream.range(1, 30).forEach(id -> table.append(event(id)));
        proxy.delayEachRequest(Duration.ofMillis(300));
        Snapshot snapshot = DeltaTable.open(location, proxied()).snapshot();
        assertThat(proxy.takeOverlap()).isGreaterThan(10);
        assertThat(snapshot.files()).hasSize(30);
        assertThat(proxy.takeOverlap()).isGreaterThan(10);
    }

    @Test
    void smallFilesAreSentAndFetchedTogetherInOneRequestEach() {
        DeltaTable table = DeltaTable.create(location, Event.class)
                .context(proxied().withThreads(2))
                .partitionBy("id")
                .run();
        proxy.delayEachRequest(Duration.ofMillis(500));
        table.append(LongStream.range(0, 60).mapToObj(id -> event(id).get(0)));
        assertThat(proxy.takeOverlap()).isGreaterThan(10);
        assertThat(ids(table)).hasSize(60);
        assertThat(proxy.takeOverlap()).isGreaterThan(10);
        assertThat(proxy.takeRequests())
                .filteredOn(request -> request.target().contains("/silt-"))
                .hasSize(120);
    }

    @Test
    void aCommitThatCleanUpRemovedOutOfOrderIsNotWrittenAgain() throws IOException {
        DeltaTable table = table();
        table.setProperties(
                Map.of("delta.logRetentionDuration", "interval 0 seconds", "delta.enableExpiredLogCleanup", "false"));
        TableState stale = Internals.state(table.snapshot());
        DeltaTable other = direct();
        other.append(event(1));
        other.append(event(2));
        other.checkpoint();
        Internals.log(other).storage().delete(List.of("_delta_log/00000000000000000002.json"));
        assertThat(stale.isInLog()).isTrue();
        assertThat(stale.canBeFollowed(System.currentTimeMillis())).isFalse();
    }

    @Test
    void everyRequestToARequesterPaysBucketAcceptsTheCharge() throws IOException {
        DeltaTable table = table("s3.requesterPays", "true");

        table.append(event(1));
        assertThat(ids(table)).containsExactly(0L, 1L);
        Internals.log(table).storage().delete(List.of("absent"));

        assertThat(proxy.takeRequests())
                .isNotEmpty()
                .allMatch(request -> request.header("x-amz-request-payer").equals("requester")
                        && request.header("Authorization").contains("x-amz-request-payer"));
    }
}
