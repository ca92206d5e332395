package dev.silt.examples.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.silt.services.Endpoint;
import dev.silt.services.FaultyProxy;
import dev.silt.services.Minio;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.model.Json;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/** The deployable zip. Each invocation is a new process with a 256 MiB heap, and has only the template's rights. */
class ZipIT {
    private static final Path ZIP = Path.of("target", "silt-lambda.zip");
    private static final String TABLE = "s3://" + Minio.BUCKET + "/messages";
    private static final long DAY = Duration.ofDays(1).toMillis();

    @TempDir
    static Path unzipped;

    @BeforeAll
    static void unzip() throws IOException {
        try (ZipFile zip = new ZipFile(ZIP.toFile())) {
            for (ZipEntry entry :
                    zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
                Files.copy(
                        zip.getInputStream(entry),
                        unzipped.resolve(Path.of(entry.getName()).getFileName()));
            }
        }
    }

    @Test
    void isSmallAndHoldsNoHadoopClass() throws IOException {
        assertThat(Files.size(ZIP)).isLessThan(40_000_000);
        assertThat(unzipped.toFile().listFiles()).isNotEmpty().allSatisfy(jar -> {
            try (ZipFile zip = new ZipFile(jar)) {
                assertThat(zip.stream().map(ZipEntry::getName))
                        .noneMatch(name -> name.startsWith("org/apache/hadoop/"));
            }
        });
    }

    @Test
    @Tag("services")
    void storesEachMessageOnceAndCompacts() throws Exception {
        Credentials role = assumeRole();
        try (FaultyProxy proxy = new FaultyProxy(Minio.endpoint())) {
            Endpoint store = proxy.endpoint();
            answer(start(store, role, event()));
            assertThat(proxy.takeRequests()).as("requests before a snapshot").isEmpty();
            assertThat(answer(start(store, role, event(sqs("old", 0, "{}"), sqs("bad", 0, "{"), sqs("old", 0, "{}")))))
                    .isEqualTo("{\"batchItemFailures\":[{\"itemIdentifier\":\"bad\"}]}");
            proxy.takeRequests();
            List<Process> racers = new ArrayList<>();
            for (String own : List.of("a", "z")) {
                racers.add(start(store, role, event(sqs("both", DAY, "{}"), sqs(own, DAY, "[1]"))));
            }
            for (Process racer : racers) {
                assertThat(answer(racer)).isEqualTo("{\"batchItemFailures\":[]}");
            }
            assertThat(proxy.takeRequests())
                    .noneMatch(request -> request.target().contains("1970-01-01"));
            Object upload = Map.of(
                    "eventTime",
                    "1970-01-02T00:00:00Z",
                    "eventName",
                    "ObjectCreated:Put",
                    "s3",
                    Map.of("bucket", Map.of("name", "in"), "object", Map.of("key", "a+b", "sequencer", "0A")));
            answer(start(store, role, event(upload, sqs("old", 0, "{}"), sqs("a", DAY, "[1]"))));
            assertThat(answer(start(store, role))).contains("\"filesRemoved\":3");
        }
        DeltaTable table = DeltaTable.open(
                TABLE,
                SiltContext.defaults().withStorageOptions(Minio.endpoint().options()));
        try (Stream<Message> rows = table.snapshot().scan().stream(Message.class)) {
            assertThat(rows.map(Message::id)).containsExactlyInAnyOrder("old", "both", "a", "z", "s3://in/a b#0A");
        }
    }

    private static Credentials assumeRole() throws IOException {
        String policy = new ObjectMapper()
                .readTree(new File("template.json"))
                .at("/Resources/Role/Properties/Policies/0/PolicyDocument")
                .toString()
                .replace("${AWS::Partition}", "aws")
                .replace("${Bucket}", Minio.BUCKET)
                .replaceAll("\\{\"Fn::Sub\":(\"[^\"]*\")}", "$1");
        try (StsClient sts = StsClient.builder()
                .endpointOverride(URI.create(Minio.endpoint().url()))
                .region(Region.of(Endpoint.REGION))
                .credentialsProvider(() -> AwsBasicCredentials.create(Endpoint.ACCESS_KEY, Endpoint.SECRET_KEY))
                .build()) {
            return sts.assumeRole(assume -> assume.policy(policy)).credentials();
        }
    }

    private static Object sqs(String id, long sent, String body) {
        return Map.of(
                "messageId",
                id,
                "body",
                body,
                "eventSourceARN",
                "queue",
                "attributes",
                Map.of("SentTimestamp", Long.toString(sent)));
    }

    private static String event(Object... records) {
        return Json.write(Map.of("Records", List.of(records)));
    }

    private static Process start(Endpoint store, Credentials role, String... event) throws IOException {
        ProcessBuilder process = store.configure(new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                unzipped + File.separator + "*" + File.pathSeparator + "target/test-classes",
                Invocation.class.getName()));
        process.command().addAll(List.of(event));
        process.environment()
                .putAll(Map.of(
                        "TABLE",
                        TABLE,
                        "AWS_LAMBDA_INITIALIZATION_TYPE",
                        "snap-start",
                        "AWS_ACCESS_KEY_ID",
                        role.accessKeyId(),
                        "AWS_SECRET_ACCESS_KEY",
                        role.secretAccessKey(),
                        "AWS_SESSION_TOKEN",
                        role.sessionToken()));
        return process.start();
    }

    private static String answer(Process process) throws IOException, InterruptedException {
        if (!process.waitFor(2, TimeUnit.MINUTES)) {
            process.destroyForcibly();
        }
        String errors = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.exitValue()).as(errors).isZero();
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
