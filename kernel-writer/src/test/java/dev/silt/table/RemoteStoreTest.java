package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.silt.table.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a store that is far away, requests must overlap however few cores there are. */
class RemoteStoreTest {
    private static final int FILES = 8;

    @TempDir
    Path folder;

    @Test
    void aChangeOpensManyFilesAtOnce() {
        assertThat(overlapping("open").delete("length(value) = 2").rowsDeleted())
                .isEqualTo(FILES);
    }

    @Test
    void theHistoryReadsManyCommitsAtOnce() {
        assertThat(overlapping("read").history(FILES)).hasSize(FILES);
    }

    /** A table whose first calls of a method fail unless all of them are made at once. */
    private DeltaTable overlapping(String method) {
        DeltaTable local = Tables.items(folder);
        LongStream.range(0, FILES).forEach(id -> local.append(List.of(Tables.item(id, "a"))));
        AtomicReference<CountDownLatch> together = new AtomicReference<>(new CountDownLatch(0));
        Storage remote = TamperedStorage.over(Internals.log(local).storage(), "requestsAtOnce", call -> FILES);
        DeltaTable table = Internals.table(
                TamperedStorage.over(remote, method, call -> {
                    together.get().countDown();
                    assertThatCode(() -> assertThat(together.get().await(30, TimeUnit.SECONDS))
                                    .isTrue())
                            .doesNotThrowAnyException();
                    return call.proceed();
                }),
                SiltContext.defaults().withThreads(2));
        assertThat(table.snapshot().files()).hasSize(FILES);
        together.set(new CountDownLatch(FILES));
        return table;
    }
}
