package dev.silt.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.services.Fault;
import dev.silt.services.Head;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsTest extends ProxiedTest {
    private static final String[] IMPATIENT = {"aws.timeoutMillis", "700", "aws.attempts", "10"};
    private static final List<Fault> PASSING = List.of(
            Fault.DROP_REPLY,
            Fault.CUT_BODY,
            Fault.FAIL_AFTERWARDS,
            Fault.CONFLICT,
            Fault.INTERNAL_ERROR,
            Fault.SLOW_DOWN,
            Fault.STALL,
            Fault.STALL_BODY);

    @ParameterizedTest
    @EnumSource(names = {"DROP_REPLY", "FAIL_AFTERWARDS", "CONFLICT", "INTERNAL_ERROR", "SLOW_DOWN", "STALL"})
    void aCommitThatMeetsAFaultTakesTheSameVersionOnce(Fault fault) {
        DeltaTable table = table(IMPATIENT);
        BooleanSupplier happened = proxy.injectOnce(Head::isCommit, fault);
        assertThat(table.append(event(1)).version()).isEqualTo(1);
        assertThat(happened.getAsBoolean()).isTrue();
        assertThat(proxy.takeRequests()).noneMatch(request -> request.target().contains("?delete"));
        assertThat(ids(direct())).containsExactly(0L, 1L);
    }

    @Test
    void aDataFileWhoseReplyIsDroppedIsThereOnce() throws IOException {
        DeltaTable table = table();
        BooleanSupplier happened = proxy.injectOnce(ProxiedTest::isDataPut, Fault.DROP_REPLY);
        table.append(event(1));
        assertThat(happened.getAsBoolean()).isTrue();
        assertThat(ids(direct())).containsExactly(0L, 1L);
        assertThat(Internals.log(table).storage().list("", "")).toIterable().hasSize(2);
    }

    @Test
    void theSameTransactionTwiceIsWrittenOnce() {
        DeltaTable table = table();
        proxy.injectOnce(Head::isCommit, Fault.DROP_REPLY);
        assertThat(table.write(event(1)).transaction("app", 7).run().skipped()).isFalse();
        assertThat(direct().write(event(1)).transaction("app", 7).run().skipped())
                .isTrue();
        assertThat(ids(direct())).containsExactly(0L, 1L);
    }

    @Test
    void aDenialAfterALostReplyDeletesNothing() {
        DeltaTable table = table();
        AtomicInteger puts = new AtomicInteger();
        proxy.inject(request ->
                !request.isCommit() ? Fault.NONE : puts.getAndIncrement() == 0 ? Fault.DROP_REPLY : Fault.DENY);
        assertThat(table.append(event(1)).version()).isEqualTo(1);
        assertThat(ids(direct())).containsExactly(0L, 1L);
    }

    @Test
    void aCommitThatIsNeverAnsweredHasAnUnknownOutcomeAndKeepsItsFiles() {
        DeltaTable table = table("aws.attempts", "1");
        proxy.inject(request -> request.isCommit() ? Fault.DROP_REPLY : Fault.NONE);
        assertThatThrownBy(() -> table.append(event(1))).isInstanceOf(UnknownOutcomeException.class);
        assertThat(ids(direct())).containsExactly(0L, 1L);
    }

    @Test
    void aStoreThatNeverAnswersEndsTheCall() {
        proxy.inject(request -> Fault.STALL);
        assertThatThrownBy(() -> DeltaTable.open(location, proxied("aws.timeoutMillis", "200", "aws.attempts", "2")))
                .hasMessageContainingAll(location, "timed out", "after 2 attempts");
    }

    @Test
    void aStoreThatIgnoresTheConditionIsRefused() throws IOException {
        proxy.inject(request -> Fault.IGNORE_CONDITION);
        assertThatThrownBy(this::table).hasMessageContainingAll("ignores If-None-Match", "Nothing was committed.");
        assertThat(Internals.log(direct()).storage().listRecursively("")).isExhausted();
    }

    @Test
    void racingWritersKeepEveryAcknowledgedRowOnceWhateverGoesWrong() throws Exception {
        table(IMPATIENT);
        Random random = new Random(5);
        proxy.inject(request -> random.nextInt(8) == 0 ? PASSING.get(random.nextInt(PASSING.size())) : Fault.NONE);
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<?>> writers = new ArrayList<>();
        for (int writer = 0; writer < 3; writer++) {
            int first = 1 + writer * 8;
            writers.add(threads.submit(() -> {
                DeltaTable table = DeltaTable.open(location, proxied(IMPATIENT));
                LongStream.range(first, first + 8).forEach(id -> table.append(event(id)));
            }));
        }
        for (var writer : writers) {
            writer.get();
        }
        threads.shutdown();
        List<Long> expected = LongStream.rangeClosed(0, 24).boxed().toList();
        assertThat(ids(direct())).isEqualTo(expected);
        assertThat(ids(DeltaTable.open(location, proxied(IMPATIENT)))).isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource(names = {"CUT_BODY", "STALL_BODY"})
    void aBrokenReplyIsFetchedAgain(Fault fault) throws IOException {
        Storage storage = Internals.log(table(IMPATIENT)).storage();
        byte[] bytes = storage.read("_delta_log/00000000000000000000.json");
        storage.overwrite("a/file", bytes);
        proxy.injectOnce(request -> true, fault);
        assertThat(storage.read("a/file")).isEqualTo(bytes);
        proxy.injectOnce(request -> true, fault);
        assertThat(storage.list("a", "")).toIterable().hasSize(1);
        proxy.injectOnce(request -> true, fault);
        byte[] range = new byte[bytes.length];
        storage.open("a/file", bytes.length).read(0, range, 0, range.length);
        assertThat(range).isEqualTo(bytes);
    }
}
