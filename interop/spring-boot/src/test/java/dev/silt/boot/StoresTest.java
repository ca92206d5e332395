package dev.silt.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.silt.services.Store;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("services")
class StoresTest {
    public record Event(long id) {}

    @ParameterizedTest
    @EnumSource
    void aTableIsWrittenAndRead(Store store) {
        SiltContext context = SiltContext.defaults().withStorageOptions(store.options(store.endpoint()));
        String location = store.newLocation();
        DeltaTable table = DeltaTable.at(location, context);
        table.append(List.of(new Event(1)));
        table.checkpoint();
        try (Stream<Event> events = DeltaTable.open(location, context).snapshot().scan().stream(Event.class)) {
            assertEquals(List.of(new Event(1)), events.toList());
        }
    }

    @Test
    void aThreadThatSeesNoneOfTheApplicationsJarsFindsTheStore() throws Exception {
        FutureTask<?> work = new FutureTask<>(() -> aTableIsWrittenAndRead(Store.S3), null);
        Thread likeTheCommonPools = new Thread(work);
        likeTheCommonPools.setContextClassLoader(ClassLoader.getPlatformClassLoader());
        likeTheCommonPools.start();
        work.get();
    }

    @Test
    void theSignInWithARoleCannotPickTheHttpClientThatFailsHere() {
        assertThrows(
                ClassNotFoundException.class,
                () -> Class.forName("software.amazon.awssdk.http.apache5.Apache5SdkHttpService"));
    }
}
