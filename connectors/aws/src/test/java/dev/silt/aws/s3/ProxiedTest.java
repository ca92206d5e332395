package dev.silt.aws.s3;

import dev.silt.services.FaultyProxy;
import dev.silt.services.Head;
import dev.silt.services.Minio;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/** A new location on MinIO, and a proxy before it. */
@Tag("services")
@Timeout(180)
abstract class ProxiedTest {
    record Event(long id, String text) {}

    final String location = Minio.newLocation("s3");
    FaultyProxy proxy;

    @BeforeEach
    final void startProxy() throws IOException {
        proxy = new FaultyProxy(Minio.endpoint());
    }

    @AfterEach
    final void stopProxy() throws IOException {
        proxy.close();
    }

    SiltContext proxied(String... options) {
        return SiltContext.defaults().withStorageOptions(proxy.endpoint().options(options));
    }

    DeltaTable direct() {
        return DeltaTable.at(
                location,
                SiltContext.defaults().withStorageOptions(Minio.endpoint().options()));
    }

    /** A table that holds the event 0. */
    DeltaTable table(String... options) {
        DeltaTable table = DeltaTable.at(location, proxied(options));
        table.append(event(0));
        proxy.takeRequests();
        return table;
    }

    static List<Event> event(long id) {
        return List.of(new Event(id, "event " + id));
    }

    static List<Long> ids(DeltaTable table) {
        try (Stream<Event> events = table.snapshot().scan().stream(Event.class)) {
            return events.map(Event::id).sorted().toList();
        }
    }

    static boolean isDataPut(Head request) {
        return request.method().equals("PUT") && request.target().contains("/silt-");
    }
}
