package dev.silt.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** A consumer in a process of its own, to be killed or paused. It prints a letter for each commit. */
final class ConsumerProcess {
    private final Process process;

    ConsumerProcess(String brokers, String topic, String table, String deadLetters) throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ConsumerProcess.class.getName(),
                        brokers,
                        topic,
                        table,
                        deadLetters)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    public static void main(String[] arguments) {
        KafkaIngest ingest = KafkaIngest.of(
                        arguments[0],
                        arguments[1],
                        DeltaTable.open(arguments[2]).appender().maxDelay(Duration.ofMillis(150)))
                .deadLetters(arguments[3])
                .setting("session.timeout.ms", "1000")
                .setting("heartbeat.interval.ms", "100");
        ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
        long[] commits = {0};
        ingest.stopWhen(() -> {
                    for (; commits[0] < ingest.counters().commits(); commits[0]++) {
                        System.out.print('c');
                    }
                    System.out.flush();
                    return !parent.isAlive();
                })
                .run();
    }

    /** Waits for a commit that is made after this call. */
    void awaitCommit() throws IOException {
        process.getInputStream().readNBytes(process.getInputStream().available());
        assertThat(process.getInputStream().read()).as("the consumer is alive").isEqualTo('c');
    }

    void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    void kill() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }
}
