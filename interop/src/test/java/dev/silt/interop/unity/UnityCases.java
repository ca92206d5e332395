package dev.silt.interop.unity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.aws.AwsOptions;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.compaction.verify.Verify;
import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import dev.silt.peer.Server;
import dev.silt.services.Endpoint;
import dev.silt.services.Minio;
import dev.silt.services.UnityServer;
import dev.silt.sql.SqlSession;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.commitstore.CommitRefusedException;
import java.io.BufferedReader;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.model.Credentials;

/** What {@link UnityCatalogTest} checks. It answers a case's name with "passed" or the failure. */
final class UnityCases {
    interface Case {
        void run(UnityCases cases) throws Exception;
    }

    static final Map<String, Case> CASES = Map.of(
            "managedTablesOnDisk", UnityCases::managedTablesOnDisk,
            "managedTablesOnMinioWithVendedCredentials", UnityCases::managedTablesOnMinioWithVendedCredentials,
            "externalTablesKeepTheirEntriesInStep", UnityCases::externalTablesKeepTheirEntriesInStep,
            "aFullCatalogIsRelievedByPublishingInOrder", UnityCases::aFullCatalogIsRelievedByPublishingInOrder,
            "lostRepliesAreSettled", UnityCases::lostRepliesAreSettled,
            "aNameThatChangesHandsIsNotWrittenTo", UnityCases::aNameThatChangesHandsIsNotWrittenTo,
            "writersRaceKernelThroughKillsAndLostReplies", UnityCases::writersRaceKernelThroughKillsAndLostReplies);

    private static final String COLUMNS = "id BIGINT, name STRING";
    private static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private final UnityServer server =
            new UnityServer(Minio.endpoint(), String.join(" ", QUICK_START), vendedSession());
    private final SiltContext context = through(server.url());
    private final SqlSession session;
    private final Peer kernel;

    private UnityCases() throws Exception {
        List<String> command = new ArrayList<>(Commands.kernel("KernelUnityWorker", QUICK_START));
        command.add(server.url());
        kernel = new Peer(command, Path.of("target", "unity-kernel.log"));
        server.call("POST", "/catalogs", "{\"name\":\"cloud\",\"storage_root\":\"s3://" + Minio.BUCKET + "/managed\"}");
        // MinIO knows no such key, so only the credentials that the catalog vends can work.
        session = new SqlSession(context.withCatalog("cloud", server.settings())
                .withStorageOptions(Minio.endpoint().options("aws.accessKeyId", "unknown-to-minio")));
        sql("CREATE SCHEMA main.s; CREATE SCHEMA IF NOT EXISTS main.s; CREATE SCHEMA cloud.s");
    }

    public static void main(String[] arguments) throws Exception {
        UnityCases cases = new UnityCases();
        Server.serve(request -> {
            try {
                CASES.get(request.get(0)).run(cases);
                return "passed";
            } catch (AssertionError e) {
                return e + " at " + Arrays.toString(e.getStackTrace());
            }
        });
    }

    /** MinIO cannot read the session policy that the server would send to STS, so the server vends a session that is made here. */
    private static String[] vendedSession() {
        StsClientBuilder builder = StsClient.builder();
        AwsOptions.of(Minio.endpoint().options()).configure(builder, "s3.endpoint");
        try (StsClient sts = builder.build()) {
            Credentials session = sts.assumeRole(role -> role.roleArn("arn:aws:iam::000000000000:role/made-up")
                            .roleSessionName("unity"))
                    .credentials();
            return new String[] {
                "s3.bucketPath.0=s3://" + Minio.BUCKET,
                "s3.region.0=" + Endpoint.REGION,
                "s3.accessKey.0=" + session.accessKeyId(),
                "s3.secretKey.0=" + session.secretAccessKey(),
                "s3.sessionToken.0=" + session.sessionToken()
            };
        }
    }

    static List<String> java(Class<?> program, String... arguments) {
        List<String> command =
                new ArrayList<>(Commands.java(System.getProperty("java.class.path"), program.getName(), QUICK_START));
        command.addAll(List.of(arguments));
        return command;
    }

    static SiltContext through(String url) {
        return SiltContext.defaults()
                .withCatalog("main", Map.of("type", "unity", "uri", url, "token", "made-up-token"));
    }

    static List<Map<String, Object>> row(long id) {
        return List.of(Map.of("id", id, "name", "name " + id));
    }

    private void managedTablesOnDisk() throws Exception {
        DeltaTable table = changeInEveryWay("main.s.orders");

        assertThat(kernelIds("main.s.orders")).containsExactly(2L, 3L, 4L);
        try (Stream<Path> files = Files.walk(Path.of(table.location(), "_delta_log"))) {
            List<Path> checkpoints =
                    files.filter(file -> file.toString().endsWith(".parquet")).toList();
            assertThat(checkpoints)
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                            .contains("stats_parsed"));
        }
        assertThatThrownBy(() -> DeltaTable.open(table.location())).hasMessageContaining("catalog.schema.table");
        assertThatThrownBy(
                        () -> sql("ALTER TABLE main.s.orders SET TBLPROPERTIES (delta.checkpointPolicy = 'classic')"))
                .isInstanceOf(CommitRefusedException.class);
        sql(
                "CREATE TABLE main.s.clustered CLUSTER BY (id) TBLPROPERTIES (delta.enableRowTracking = true) AS SELECT * FROM main.s.orders;"
                        + "ALTER TABLE main.s.clustered CLUSTER BY (name); INSERT INTO main.s.clustered SELECT * FROM main.s.orders");
        assertThat(server.entry("main.s.clustered")).contains("[[\\\"name\\\"]]");
        assertThat(kernelIds("main.s.clustered")).hasSize(6);
    }

    private void managedTablesOnMinioWithVendedCredentials() throws Exception {
        assertThat(changeInEveryWay("cloud.s.orders").location()).startsWith("s3://");
        String location = Minio.newLocation("s3");
        assertThat(sql("CREATE TABLE cloud.s.outside LOCATION '" + location
                        + "' AS SELECT 1 AS id; SELECT * FROM cloud.s.outside"))
                .containsExactly("[1]");
        assertThatThrownBy(() -> sql("SELECT * FROM delta.`" + location + "`")).isInstanceOf(StorageException.class);
    }

    private DeltaTable changeInEveryWay(String name) throws Exception {
        sql(("CREATE TABLE T (id BIGINT, name STRING) TBLPROPERTIES (mine = 'gone', delta.checkpointInterval = 3);"
                        + "INSERT INTO T VALUES (1, 'a'), (2, 'b'); INSERT INTO T VALUES (3, 'c');"
                        + "MERGE INTO T t USING (VALUES (2, 'B'), (4, 'd')) s(id, name) ON t.id = s.id"
                        + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;"
                        + "ALTER TABLE T ADD COLUMNS (extra MAP<STRING, ARRAY<STRUCT<x: DECIMAL(9,2)>>>);"
                        + "ALTER TABLE T UNSET TBLPROPERTIES (mine); DELETE FROM T WHERE id = 1; OPTIMIZE T; VACUUM T")
                .replaceAll("\\bT\\b", name));

        assertThat(sql("SELECT id, name FROM " + name + " ORDER BY id")).containsExactly("[2, B]", "[3, c]", "[4, d]");
        assertThat(sql("SELECT name FROM " + name + " VERSION AS OF 1 ORDER BY id"))
                .containsExactly("[a]", "[b]");
        assertThat(server.entry(name)).contains("\"extra\"", "decimal(9,2)").doesNotContain("gone");
        assertThat(sql("SHOW TABLES IN " + name.replace(".orders", ""))).contains("[s, orders, false]");
        DeltaTable table = DeltaTable.open(
                name,
                context.withCatalog("cloud", server.settings())
                        .withStorageOptions(Minio.endpoint().options()));
        assertThat(table.history(1).get(0).info().operation()).isEqualTo("OPTIMIZE");
        assertThat(table.snapshotAt(table.history(9).get(2).timestamp()).version())
                .isEqualTo(table.snapshot().version() - 2);
        assertThat(Verify.of(table).deep().run().faults()).isEmpty();
        return table;
    }

    private void externalTablesKeepTheirEntriesInStep() throws Exception {
        Path folder = Files.createTempDirectory(Path.of("target"), "external ").toAbsolutePath();
        DeltaTable.create(folder.toString(), COLUMNS).partitionBy("name").run().append(row(1));
        context.catalogs().register("main.s.outside", folder.toString());
        DeltaTable.open("main.s.outside", context)
                .write(List.of(Map.of("id", 2L, "added", true)))
                .mergeSchema()
                .run();

        assertThat(server.entry("main.s.outside"))
                .contains("EXTERNAL", "\"added\"", "\"partition-columns\":[\"name\"]");
        sql("DROP TABLE main.s.outside; DROP TABLE IF EXISTS main.s.outside");
        assertThat(sql("SELECT count(*) FROM delta.`" + folder + "`")).containsExactly("[2]");
    }

    private void aFullCatalogIsRelievedByPublishingInOrder() throws Exception {
        DeltaTable table =
                DeltaTable.create("main.s.full", COLUMNS).context(context).run();
        for (int id = 0; id < 10; id++) {
            assertThat(kernel("append-unpublished", "main.s.full", id)).isEqualTo(true);
        }
        assertThat(sql("SELECT count(*) FROM main.s.full")).containsExactly("[10]");

        assertThat(table.append(row(10)).version()).isEqualTo(11);
        assertThat(Path.of(table.location(), "_delta_log", "00000000000000000011.json"))
                .exists();
        assertThat(kernelIds("main.s.full"))
                .isEqualTo(LongStream.rangeClosed(0, 10).boxed().toList());
    }

    private void lostRepliesAreSettled() throws Exception {
        try (LossyProxy proxy = new LossyProxy(server, 2)) {
            DeltaTable table = DeltaTable.at("main.s.lossy", through(proxy.url()));
            for (long id = 0; id < 3; id++) {
                assertThat(table.write(row(id)).schema(COLUMNS).run().version()).isEqualTo(id);
            }
            assertThat(proxy.lost).hasValue(3);
        }
        assertThat(kernelIds("main.s.lossy")).containsExactly(0L, 1L, 2L);
    }

    private void aNameThatChangesHandsIsNotWrittenTo() throws Exception {
        DeltaTable loser = DeltaTable.at("main.s.contested", context);
        DeltaTable first =
                DeltaTable.create("main.s.contested", COLUMNS).context(context).run();
        assertThatThrownBy(() -> loser.append(row(1))).hasMessageContaining("Another writer has created");
        sql("DROP TABLE main.s.contested; CREATE TABLE main.s.contested (" + COLUMNS + ")");

        assertThatThrownBy(() -> first.append(row(2))).isInstanceOf(SiltException.class);
        assertThat(kernelIds("main.s.contested")).isEmpty();
    }

    private void writersRaceKernelThroughKillsAndLostReplies() throws Exception {
        String name = "main.s.race";
        DeltaTable.create(name, COLUMNS).context(context).run();
        List<Long> acknowledged = Collections.synchronizedList(new ArrayList<>());
        ExecutorService threads = Executors.newCachedThreadPool();
        int writers = 3;
        int lives = 2;
        int unknown = writers * lives;
        try (LossyProxy proxy = new LossyProxy(server, 4)) {
            List<Future<?>> running = new ArrayList<>();
            for (int writer = 1; writer <= writers; writer++) {
                long first = writer * 1_000_000L;
                running.add(threads.submit(() -> {
                    for (int life = 0; life < lives; life++) {
                        acknowledged.addAll(writeUntilKilled(proxy.url(), name, first + life * 1000L));
                    }
                    return null;
                }));
            }
            int kernelWins = 0;
            for (long id = 0; id < 1000 && (kernelWins < 3 || !running.stream().allMatch(Future::isDone)); id++) {
                Object outcome = kernel("append", name, id);
                unknown += outcome.equals("unknown") ? 1 : 0;
                if (outcome.equals(true)) {
                    acknowledged.add(id);
                    kernelWins++;
                }
            }
            for (Future<?> writer : running) {
                writer.get();
            }
            assertThat(kernelWins).isPositive();
            assertThat(proxy.lost).hasPositiveValue();
        } finally {
            threads.shutdown();
        }

        // A killed writer may have committed one row that it had no time to acknowledge.
        assertThat(kernelIds(name))
                .doesNotHaveDuplicates()
                .containsAll(acknowledged)
                .hasSizeLessThanOrEqualTo(acknowledged.size() + unknown);
        assertThat(Verify.of(DeltaTable.open(name, context)).run().faults()).isEmpty();
    }

    private static List<Long> writeUntilKilled(String url, String table, long first) throws Exception {
        Process writer = Commands.process(java(UnityWriter.class, url, table, Long.toString(first)))
                .redirectError(Redirect.INHERIT)
                .start();
        List<Long> acknowledged = new ArrayList<>();
        try (BufferedReader lines = writer.inputReader(StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                acknowledged.add(Long.valueOf(line));
                if (acknowledged.size() == 5) {
                    // The pause lets the kill fall at any point of the next commit. The handle leaves the output
                    // readable.
                    Thread.sleep(new Random().nextInt(100));
                    writer.toHandle().destroyForcibly();
                }
            }
        } finally {
            writer.destroyForcibly().waitFor();
        }
        assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(5);
        return acknowledged;
    }

    private Object kernel(String command, String table, long id) throws Exception {
        return kernel.call(command, table, server.field(table, "table-uuid"), server.field(table, "location"), id, 1)
                .value();
    }

    private List<Long> kernelIds(String table) throws Exception {
        return ((List<?>) kernel("rows", table, 0))
                .stream()
                        .map(row -> (Long) (row instanceof Map<?, ?> map ? map.get("id") : ((List<?>) row).get(0)))
                        .sorted()
                        .toList();
    }

    private List<String> sql(String statements) {
        List<String> last = new ArrayList<>();
        session.executeScript(statements, (text, result) -> {
            last.clear();
            result.rows().forEach(row -> last.add(row.toString()));
        });
        return last;
    }
}
