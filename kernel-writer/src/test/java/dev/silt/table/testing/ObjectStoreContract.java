package dev.silt.table.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import dev.silt.services.Fault;
import dev.silt.services.FaultyProxy;
import dev.silt.services.Head;
import dev.silt.services.Store;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.Snapshot;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.credentials.StorageCredentials;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What every object store must do, also when a proxy before it makes requests go wrong. A store's test extends it. */
@Timeout(180)
@Execution(ExecutionMode.CONCURRENT)
public abstract class ObjectStoreContract extends StorageContract {
    /** What tests put where a secret would be. */
    protected static final String SECRET = "hunter22";

    private static final String[] IMPATIENT = {"timeoutMillis", "700", "attempts", "10"};
    private static final int PART_BYTES = 5 << 20;
    private static final byte[] LARGE = new byte[2 * PART_BYTES + 12_345];

    static {
        new Random(1).nextBytes(LARGE);
    }

    public record Event(long id, String text) {}

    /** Short-lived credentials, and a text that is in the head of exactly the requests that they sign. */
    public record Vended(StorageCredentials credentials, String mark) {
        boolean signed(Head request) {
            return request.lines().toString().contains(mark);
        }
    }

    protected final String location;
    protected FaultyProxy proxy;
    private final Store store;

    protected ObjectStoreContract(Store store) {
        this.store = store;
        location = store.newLocation();
    }

    /** New credentials that the store accepts, as a catalog would hand them out. */
    protected abstract Vended vend(Instant expiry);

    @Override
    protected final Storage newStorage() {
        return Storage.at(store.newLocation(), store.options(store.endpoint()));
    }

    @BeforeEach
    final void startProxy() throws IOException {
        proxy = new FaultyProxy(store.endpoint());
    }

    @AfterEach
    final void stopProxy() throws IOException {
        proxy.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"DROP_REPLY", "FAIL_AFTERWARDS", "INTERNAL_ERROR", "SLOW_DOWN", "STALL"})
    protected final void aCommitThatMeetsAFaultTakesTheSameVersionOnce(Fault fault) {
        DeltaTable table = table(IMPATIENT);
        BooleanSupplier happened = proxy.injectOnce(Head::isCommit, fault);
        assertThat(table.append(event(1)).version()).isEqualTo(1);
        assertThat(happened.getAsBoolean()).isTrue();
        assertThat(ids(direct())).containsExactly(0L, 1L);
    }

    @Test
    final void aDataFileWhoseReplyIsDroppedIsThereOnce() throws IOException {
        DeltaTable table = table();
        BooleanSupplier happened =
                proxy.injectOnce(request -> request.isUpload() && isForData(request), Fault.DROP_REPLY);
        table.append(event(1));
        assertThat(happened.getAsBoolean()).isTrue();
        assertThat(ids(direct())).containsExactly(0L, 1L);
        assertThat(storage().list("", "")).toIterable().hasSize(2);
    }

    @Test
    final void theSameTransactionTwiceIsWrittenOnce() {
        DeltaTable table = table();
        proxy.injectOnce(Head::isCommit, Fault.DROP_REPLY);
        assertThat(table.write(event(1)).transaction("app", 7).run().skipped()).isFalse();
        assertThat(direct().write(event(1)).transaction("app", 7).run().skipped())
                .isTrue();
        assertThat(ids(direct())).containsExactly(0L, 1L);
    }

    @Test
    final void aDenialAfterALostReplyDeletesNothing() {
        DeltaTable table = table();
        AtomicInteger puts = new AtomicInteger();
        proxy.inject(request ->
                !request.isCommit() ? Fault.NONE : puts.getAndIncrement() == 0 ? Fault.DROP_REPLY : Fault.DENY);
        assertThat(table.append(event(1)).version()).isEqualTo(1);
        assertThat(ids(direct())).containsExactly(0L, 1L);
    }

    @Test
    final void aCommitThatIsNeverAnsweredHasAnUnknownOutcomeAndKeepsItsFiles() {
        DeltaTable table = table("attempts", "1");
        proxy.inject(request -> request.isCommit() ? Fault.DROP_REPLY : Fault.NONE);
        assertThatThrownBy(() -> table.append(event(1))).isInstanceOf(UnknownOutcomeException.class);
        assertThat(ids(direct())).containsExactly(0L, 1L);
    }

    @Test
    final void aDeniedCommitLeavesNothingAndIsNotRetryable() throws IOException {
        DeltaTable table = table();
        proxy.inject(request -> request.isCommit() ? Fault.DENY : Fault.NONE);
        assertThat(storageFailure(() -> table.append(event(1)), false))
                .hasMessageContainingAll(location, "access was denied", "Nothing was committed.");
        assertThat(storage().list("", "")).toIterable().hasSize(1);
    }

    @Test
    final void aStoreThatIgnoresTheConditionIsRefused() throws IOException {
        proxy.inject(request -> Fault.IGNORE_CONDITION);
        // No other test has these options, so the check cannot have passed for an earlier proxy on the same port.
        assertThat(storageFailure(() -> table("attempts", "7"), false))
                .hasMessageContainingAll("ignores If-None-Match", "Nothing was committed.");
        assertThat(storage().listRecursively("")).isExhausted();
    }

    @ParameterizedTest
    @CsvSource({
        "STALL, true",
        "DROP_REPLY, true",
        "INTERNAL_ERROR, true",
        "SLOW_DOWN, true",
        "DENY, false",
        "EXPIRED, false"
    })
    final void aFaultThatLastsEndsTheCallAndSaysWhetherToTryAgain(Fault fault, boolean retryable) {
        proxy.inject(request -> fault);
        SiltContext context = proxied("timeoutMillis", fault == Fault.STALL ? "200" : "30000", "attempts", "2");
        StorageException failure = storageFailure(() -> DeltaTable.open(location, context), retryable);
        assertThat(failure).hasMessageContaining(location);
        assertThat(failure.getMessage().contains("after 2 attempts")).isEqualTo(retryable);
    }

    @Test
    final void aServerThatIsDownIsRetryable() throws IOException {
        proxy.close();
        storageFailure(() -> DeltaTable.open(location, proxied("attempts", "1")), true);
    }

    @Test
    final void aMissingBucketIsNamedAndIsNotRetryable() {
        String elsewhere = location.replace("//lake", "//no-such-bucket");
        assertThat(storageFailure(() -> DeltaTable.at(elsewhere, proxied()).append(event(0)), false))
                .hasMessageContaining("does not exist");
    }

    @Test
    final void anInterruptEndsTheRetries() {
        Thread caller = Thread.currentThread();
        proxy.inject(request -> {
            caller.interrupt();
            return Fault.SLOW_DOWN;
        });
        Throwable failure = catchThrowable(() -> storage().read("file"));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).isInstanceOf(CancellationException.class);
    }

    @Test
    final void racingWritersKeepEveryAcknowledgedRowOnceWhateverGoesWrong() throws Exception {
        table(IMPATIENT);
        List<Fault> passing = List.of(
                Fault.DROP_REPLY,
                Fault.CUT_BODY,
                Fault.FAIL_AFTERWARDS,
                Fault.CONFLICT,
                Fault.INTERNAL_ERROR,
                Fault.SLOW_DOWN,
                Fault.STALL,
                Fault.STALL_BODY);
        Random random = new Random(5);
        proxy.inject(request -> random.nextInt(8) == 0 ? passing.get(random.nextInt(passing.size())) : Fault.NONE);
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<?>> writers = new ArrayList<>();
        for (int writer = 0; writer < 3; writer++) {
            int first = 1 + writer * 4;
            writers.add(threads.submit(() -> {
                DeltaTable table = DeltaTable.open(location, proxied(IMPATIENT));
                LongStream.range(first, first + 4).forEach(id -> table.append(event(id)));
            }));
        }
        for (var writer : writers) {
            writer.get();
        }
        threads.shutdown();
        List<Long> expected = LongStream.rangeClosed(0, 12).boxed().toList();
        assertThat(ids(direct())).isEqualTo(expected);
        assertThat(ids(DeltaTable.open(location, proxied(IMPATIENT)))).isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource(names = {"CUT_BODY", "STALL_BODY"})
    final void aBrokenReplyIsFetchedAgain(Fault fault) throws IOException {
        Storage storage = storage(IMPATIENT);
        byte[] bytes = Arrays.copyOf(LARGE, 1000);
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

    @Test
    final void aFileShorterThanTheLogSaysIsAnError() throws IOException {
        Storage storage = storage();
        storage.overwrite("file", new byte[10]);
        try (InputFile file = storage.open("file", 100)) {
            assertThatThrownBy(() -> file.read(5, new byte[20], 0, 20)).isInstanceOf(EOFException.class);
            assertThatThrownBy(() -> file.read(50, new byte[20], 0, 20)).isInstanceOf(EOFException.class);
        }
    }

    @Test
    final void anEmptyFileIsAFile() throws IOException {
        Storage storage = storage();
        storage.overwrite("empty", new byte[0]);
        assertThat(storage.read("empty")).isEmpty();
        assertThat(storage.listRecursively("")).toIterable().map(FileInfo::size).containsExactly(0L);
    }

    @Test
    final void aListingOfSeveralPagesSurvivesACutOneAndDeletesGoInBatches() throws IOException {
        Storage storage = storage("pageSize", "4");
        List<String> paths = IntStream.range(10, 25).mapToObj(i -> "log/" + i).toList();
        for (String path : paths) {
            storage.overwrite(path, new byte[1]);
        }
        proxy.takeRequests();
        AtomicInteger pages = new AtomicInteger();
        proxy.inject(request -> pages.incrementAndGet() == 2 ? Fault.CUT_BODY : Fault.NONE);
        assertThat(storage.list("log", "14")).toIterable().map(FileInfo::path).isEqualTo(paths.subList(5, 15));
        assertThat(proxy.takeRequests()).hasSize(3 + 1);
        assertThat(storage.listRecursively(""))
                .toIterable()
                .map(FileInfo::path)
                .containsExactlyInAnyOrderElementsOf(paths);

        proxy.takeRequests();
        proxy.injectOnce(request -> true, Fault.DROP_REPLY);
        storage.delete(paths);
        assertThat(proxy.takeRequests()).hasSize(4 + 1);
        assertThat(storage.listRecursively("")).isExhausted();
    }

    @Test
    final void deletesMoreFilesThanTheStoreTakesInOneBatch() throws IOException {
        Storage storage = storage();
        int count = store == Store.S3 ? 1001 : 257;
        List<String> paths = IntStream.range(0, count).mapToObj(i -> "file" + i).toList();
        storage.overwrite(paths.get(0), new byte[1]);
        storage.overwrite(paths.get(count - 1), new byte[1]);
        proxy.takeRequests();
        storage.delete(paths);
        assertThat(proxy.takeRequests()).hasSizeBetween(2, 3);
        assertThat(storage.listRecursively("")).isExhausted();
    }

    @Test
    final void changesNothingOutsideTheTable() throws IOException {
        Storage storage = storage();
        Storage neighbour = Storage.at(location + "2", store.options(store.endpoint()));
        neighbour.overwrite("file", new byte[1]);
        for (String path : List.of(
                neighbour.location("file"),
                "../file",
                "/file",
                location.replace("//lake", "//other") + "/file",
                "file:/tmp/x")) {
            assertThatThrownBy(() -> storage.delete(List.of(path))).hasMessageContaining("is outside the table");
        }
        assertThat(storage.listRecursively("")).isExhausted();
        assertThat(storage.read(neighbour.location("file"))).hasSize(1);
        assertThatThrownBy(() -> storage.read("hdfs://lake/file")).hasMessageContaining("is not on the same store");
    }

    @Test
    final void aLargeFileSurvivesALostReplyAtEachStep() throws IOException {
        List<String> seen = new CopyOnWriteArrayList<>();
        proxy.inject(request -> {
            String step = request + request.header("Content-Range");
            return !request.method().equals("HEAD") && !seen.contains(step) && seen.add(step)
                    ? Fault.DROP_REPLY
                    : Fault.NONE;
        });
        Storage storage = storage();
        upload(storage);
        assertThat(seen).hasSizeGreaterThanOrEqualTo(4);
        assertHoldsTheLargeFile(storage);
    }

    @Test
    final void aPartThatTheStoreStopsReadingIsSentAgain() throws IOException {
        BooleanSupplier happened = proxy.injectOnce(ObjectStoreContract::isFullPart, Fault.STALL);
        Storage storage = storage(IMPATIENT);
        upload(storage);
        assertThat(happened.getAsBoolean()).isTrue();
        assertThat(storage.status("large").size()).isEqualTo(LARGE.length);
    }

    @Test
    final void aFailedUploadLeavesNoFile() throws IOException {
        AtomicInteger parts = new AtomicInteger();
        proxy.inject(request -> isFullPart(request) && parts.incrementAndGet() == 2 ? Fault.DENY : Fault.NONE);
        assertThatThrownBy(() -> upload(storage())).hasMessageContaining("access was denied");
        // Azure has no request that aborts an upload. It drops the blocks after a week.
        assertThat(proxy.takeRequests())
                .filteredOn(request -> request.method().equals("DELETE"))
                .hasSize(store == Store.AZURE ? 0 : 1);
        assertThat(storage().listRecursively("")).isExhausted();
    }

    @Test
    final void eachOpenFilesPartCountsAgainstTheBudget() {
        SiltContext context = proxied().withMemoryBudget(128 << 20);
        AtomicLong taken = new AtomicLong();
        try (Resources resources = Internals.resources(context, () -> false)) {
            MemoryBudget budget = resources.budget();
            DeltaTable.at(location, context)
                    .write(LongStream.range(0, 100_000).mapToObj(id -> new Event(id, "partition " + id % 8)))
                    .partitionBy("text")
                    .onProgress(step -> taken.accumulateAndGet(budget.total() - budget.available(), Math::max))
                    .run();
            assertThat(taken.get()).isGreaterThan(8L * PART_BYTES);
            assertThat(budget.available()).isEqualTo(budget.total());
        }
    }

    @Test
    final void credentialsThatExpireInTheMiddleOfAnUploadAreRenewed() throws IOException {
        List<Vended> vended = new CopyOnWriteArrayList<>();
        Storage storage = Storage.at(location, store.options(proxy.endpoint()), table -> next(vended));
        AtomicInteger parts = new AtomicInteger();
        proxy.inject(request -> {
            int partsSoFar = isFullPart(request) ? parts.incrementAndGet() : parts.get();
            return partsSoFar >= 2 && vended.get(0).signed(request) ? Fault.EXPIRED : Fault.NONE;
        });
        upload(storage);
        assertHoldsTheLargeFile(storage);
        assertThat(vended).hasSize(2);
        assertThat(proxy.takeRequests()).allMatch(request -> vended.stream().anyMatch(one -> one.signed(request)));
    }

    @Test
    final void aTableSignsEveryRequestWithItsSourcesCredentialsAndRenewsThemForACommit() throws IOException {
        List<Vended> vended = new CopyOnWriteArrayList<>();
        DeltaTable table = DeltaTable.at(location, proxied().withCredentials(asked -> {
            assertThat(asked).isEqualTo(location);
            return next(vended);
        }));
        table.append(event(0));
        proxy.inject(request -> request.isCommit() && vended.get(0).signed(request) ? Fault.EXPIRED : Fault.NONE);
        table.append(event(1));
        assertThat(ids(table)).containsExactly(0L, 1L);
        Internals.log(table).storage().delete(List.of("one", "two"));
        assertThat(vended).hasSize(2);
        assertThat(proxy.takeRequests()).allMatch(request -> vended.stream().anyMatch(one -> one.signed(request)));
    }

    @Test
    final void aWarmAppendMakesFourRequestsAtAnyAge() {
        DeltaTable table = table();
        for (int version = 1; version < 25; version++) {
            table.append(event(version));
            List<Head> requests = proxy.takeRequests();
            if (version % 10 != 0) {
                assertThat(requests).map(Head::isUpload).containsExactly(false, true, false, true);
                assertThat(requests.get(0).target())
                        .containsPattern("(start-after|startFrom|startOffset)=[^&]*0" + (version - 1) + "(&|$)");
            }
        }
        DeltaTable cold = DeltaTable.open(location, proxied());
        assertThat(proxy.takeRequests()).noneMatch(request -> request.target().contains(".parquet"));
        assertThat(ids(cold)).hasSize(25);
    }

    @Test
    final void commitsAfterTheCheckpointAreFetchedTogether() {
        DeltaTable table = table();
        table.setProperties(Map.of("delta.checkpointInterval", "1000"));
        LongStream.range(1, 16).forEach(id -> table.append(event(id)));
        proxy.delayEachRequest(Duration.ofMillis(500));
        Snapshot snapshot = DeltaTable.open(location, proxied()).snapshot();
        assertThat(proxy.takeOverlap()).isGreaterThan(5);
        assertThat(snapshot.files()).hasSize(16);
        assertThat(proxy.takeOverlap()).isGreaterThan(5);
    }

    @Test
    final void smallFilesAreSentAndFetchedTogetherInOneRequestEach() {
        DeltaTable table = DeltaTable.create(location, Event.class)
                .context(proxied().withThreads(2))
                .partitionBy("id")
                .run();
        proxy.delayEachRequest(Duration.ofMillis(500));
        table.append(LongStream.range(0, 30).mapToObj(id -> event(id).get(0)));
        assertThat(proxy.takeOverlap()).isGreaterThan(5);
        assertThat(ids(table)).hasSize(30);
        assertThat(proxy.takeOverlap()).isGreaterThan(5);
        assertThat(proxy.takeRequests())
                .filteredOn(ObjectStoreContract::isForData)
                .hasSize(60);
    }

    /** A context whose requests pass the proxy, with further options as {@link Store#options} takes them. */
    protected final SiltContext proxied(String... options) {
        return SiltContext.defaults().withStorageOptions(store.options(proxy.endpoint(), options));
    }

    protected final Storage storage(String... options) {
        return Storage.at(location, store.options(proxy.endpoint(), options));
    }

    /** The table, with no proxy before it. */
    protected final DeltaTable direct() {
        return DeltaTable.at(location, SiltContext.defaults().withStorageOptions(store.options(store.endpoint())));
    }

    /** A table behind the proxy that holds the event 0. */
    protected final DeltaTable table(String... options) {
        DeltaTable table = DeltaTable.at(location, proxied(options));
        table.append(event(0));
        proxy.takeRequests();
        return table;
    }

    protected static List<Event> event(long id) {
        return List.of(new Event(id, "event " + id));
    }

    protected static List<Long> ids(DeltaTable table) {
        try (Stream<Event> events = table.snapshot().scan().stream(Event.class)) {
            return events.map(Event::id).sorted().toList();
        }
    }

    /** Writes a file of three parts. */
    protected static void upload(Storage storage) throws IOException {
        try (OutputFile file = storage.create("large")) {
            file.write(LARGE, 0, 1000);
            file.write(LARGE, 1000, LARGE.length - 1000);
            file.finish();
        }
    }

    /** Checks that an append fails for good with these words, and that its stack trace does not show {@link #SECRET}. */
    protected static void assertRefused(String location, SiltContext context, String message) {
        Throwable failure =
                catchThrowable(() -> DeltaTable.at(location, context).append(event(0)));
        assertThat(failure).isInstanceOf(SiltException.class).hasMessageContaining(message);
        assertThat(failure instanceof StorageException ofStore && ofStore.isRetryable())
                .isFalse();
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).doesNotContain(SECRET, "made-up-secret", "made-up-access-token");
    }

    private StorageCredentials next(List<Vended> vended) {
        Vended next = vend(Instant.now().plusSeconds(3600L + 10L * vended.size()));
        vended.add(next);
        return next.credentials();
    }

    private static StorageException storageFailure(Runnable call, boolean retryable) {
        Throwable failure = catchThrowable(call::run);
        assertThat(failure).isInstanceOf(StorageException.class);
        assertThat(((StorageException) failure).isRetryable())
                .as(failure.getMessage())
                .isEqualTo(retryable);
        return (StorageException) failure;
    }

    private static void assertHoldsTheLargeFile(Storage storage) throws IOException {
        byte[] back = new byte[LARGE.length];
        storage.open("large", LARGE.length).read(0, back, 0, back.length);
        assertThat(Arrays.mismatch(back, LARGE)).isEqualTo(-1);
    }

    private static boolean isForData(Head request) {
        return request.target().contains("silt-");
    }

    private static boolean isFullPart(Head request) {
        return Long.parseLong("0" + request.header("Content-Length")) >= PART_BYTES;
    }
}
