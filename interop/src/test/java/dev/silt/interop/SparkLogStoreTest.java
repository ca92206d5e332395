package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.SiltException;
import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import dev.silt.services.Fault;
import dev.silt.services.FaultyProxy;
import dev.silt.services.Minio;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Spark and Silt append to one table at the same time. Spark pauses for 0.1 s between its look at a commit's name and its write, so
 * that the race is frequent. {@code -Dsilt.races=200} makes each of them commit at least 200 times.
 */
@Tag("services")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SparkLogStoreTest {
    private static final int ROUNDS = Integer.getInteger("silt.races", 8);
    private static final int MOST_ROUNDS = 200;
    private static final int MOST_APPENDS_IN_A_ROUND = 4;
    private static final long PAUSE_NANOS = 100_000_000;

    private static FaultyProxy proxy;
    private static Peer spark;

    record Event(long id) {}

    @TempDir
    Path folder;

    private final Random random = new Random(1);
    private DeltaTable table;
    private String sparksName;
    private final List<Long> sparksIds = new ArrayList<>();
    private final List<Long> siltsVersions = new ArrayList<>();

    @BeforeAll
    static void startSpark() throws IOException {
        proxy = new FaultyProxy(Minio.endpoint());
        proxy.inject(request -> {
            if (request.isCommit()) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            return Fault.NONE;
        });
        List<String> options = new ArrayList<>(Spark.OPTIONS);
        proxy.endpoint().hadoopSettings().forEach((key, value) -> options.add("-Dspark.hadoop." + key + "=" + value));
        options.add("-Dspark.hadoop.fs.AbstractFileSystem.file.impl=dev.silt.peer.spark.PausingLocalFs");
        options.add("-D" + setting("s3a") + "=dev.silt.spark.ConditionalLogStore");
        options.add("-D" + setting("file") + "=dev.silt.spark.ConditionalLogStore");
        ProcessBuilder process = Commands.process(Commands.sparkWithS3("SparkServer", options));
        spark = new Peer(proxy.endpoint().configure(process), Path.of("target", "spark-log-store.log"));
    }

    @AfterAll
    static void stopSpark() throws IOException {
        spark.close();
        proxy.close();
    }

    @Order(1)
    @ParameterizedTest
    @ValueSource(strings = {"file", "s3a"})
    void withTheLogStoreNoCommitIsLost(String scheme) {
        createTable(scheme);
        while (sparksIds.size() < ROUNDS || (racesThatSparkLost() == 0 && sparksIds.size() < MOST_ROUNDS)) {
            race();
        }
        List<Long> all = Stream.concat(
                        sparksIds.stream(),
                        LongStream.range(0, siltsVersions.size()).boxed())
                .toList();
        assertThat(ids()).containsExactlyInAnyOrderElementsOf(all);
        assertThat(Spark.sql(spark, "SELECT id FROM " + sparksName).column(0)).containsExactlyInAnyOrderElementsOf(all);
        long lost = racesThatSparkLost();
        assertThat(lost).isPositive();
        System.out.println("On " + scheme + ", Silt made " + siltsVersions.size() + " commits and Spark "
                + sparksIds.size() + ", of which " + lost + " lost a race first.");
    }

    @Order(2)
    @ParameterizedTest
    @ValueSource(strings = {"file", "s3a"})
    void withoutItSparkReplacesACommitOfSilts(String scheme) {
        spark.call("unset", setting(scheme));
        createTable(scheme);
        try {
            while (siltsVersions.stream().noneMatch(this::isSparks) && sparksIds.size() < MOST_ROUNDS) {
                race();
            }
        } catch (SiltException noticed) {
            // Silt's next append may find that the log no longer matches its checksum.
        }
        assertThat(siltsVersions).anyMatch(this::isSparks);
    }

    /** Spark appends once, and meanwhile Silt appends a few times at random moments. */
    private void race() {
        long id = -1L - sparksIds.size();
        var insert = CompletableFuture.runAsync(
                () -> Spark.sql(spark, "INSERT INTO " + sparksName + " VALUES (" + id + ")"));
        try {
            for (int append = 0; append == 0 || (append < MOST_APPENDS_IN_A_ROUND && !insert.isDone()); append++) {
                LockSupport.parkNanos(random.nextLong(5 * PAUSE_NANOS));
                siltsVersions.add(
                        table.append(List.of(new Event(siltsVersions.size()))).version());
            }
        } finally {
            insert.join();
        }
        sparksIds.add(id);
    }

    private void createTable(String scheme) {
        String location = scheme.equals("file") ? folder.toString() : Minio.newLocation("s3");
        sparksName = "delta.`" + location.replace("s3:", "s3a:") + "`";
        table = DeltaTable.create(location, "id BIGINT")
                .context(SiltContext.defaults()
                        .withStorageOptions(Minio.endpoint().options()))
                .run();
    }

    private List<Long> ids() {
        try (var events = DeltaTable.open(table.location(), table.context()).snapshot().scan().stream(Event.class)) {
            return events.map(Event::id).toList();
        }
    }

    /** Spark's commits that did not get the version after the one that they read. */
    private long racesThatSparkLost() {
        return LongStream.rangeClosed(1, (long) sparksIds.size() + siltsVersions.size())
                .filter(version ->
                        isSparks(version) && !commit(version).contains("\"readVersion\":" + (version - 1) + ","))
                .count();
    }

    private boolean isSparks(long version) {
        return commit(version).contains("Apache-Spark");
    }

    private String commit(long version) {
        try {
            String path = String.format(Locale.ROOT, "_delta_log/%020d.json", version);
            return new String(Internals.log(table).storage().read(path), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String setting(String scheme) {
        return "spark.delta.logStore." + scheme + ".impl";
    }
}
