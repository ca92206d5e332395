package dev.silt.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.services.Fault;
import dev.silt.services.FaultyProxy;
import dev.silt.services.Head;
import dev.silt.services.Minio;
import io.delta.storage.CloseableIterator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConditionalLogStoreTest {
    private static final String COMMIT = "00000000000000000001.json";

    private final Configuration hadoop = new Configuration();
    private final ConditionalLogStore store = new ConditionalLogStore(hadoop);

    @TempDir
    java.nio.file.Path folder;

    @Test
    void ofManyWritersOnLocalDiskExactlyOneWinsAndNothingElseIsLeft() throws IOException {
        Path commit = new Path(folder.toString(), COMMIT);
        List<String> winners = IntStream.range(0, 16)
                .parallel()
                .mapToObj(i -> "é " + i)
                .filter(line -> commits(commit, line))
                .toList();
        assertThat(winners).containsExactly(read(commit));
        assertThat(folder.toFile().list()).containsExactly(COMMIT);
    }

    @Test
    void aLocalFileThatHadoopWroteCanBeOverwrittenAndRead() throws IOException {
        Path hint = new Path(folder.toString(), "_last_checkpoint");
        try (OutputStream out = hint.getFileSystem(hadoop).create(hint)) {
            out.write('1');
        }
        store.write(hint, List.of("2").iterator(), true, hadoop);
        assertThat(read(hint)).isEqualTo("2");
    }

    @Tag("services")
    @ParameterizedTest
    @EnumSource(names = {"DROP_REPLY", "FAIL_AFTERWARDS", "CONFLICT"})
    void aCommitToS3ThatMeetsAFaultIsStillItsWritersOwn(Fault fault) throws IOException {
        try (FaultyProxy proxy = new FaultyProxy(Minio.endpoint())) {
            Path commit = onS3(proxy);
            BooleanSupplier happened = proxy.injectOnce(Head::isCommit, fault);
            assertThat(commits(commit, "mine")).isTrue();
            assertThat(happened.getAsBoolean()).isTrue();
            assertThat(commits(commit, "hers")).isFalse();
            assertThat(read(commit)).isEqualTo("mine");
            assertThat(proxy.takeRequests())
                    .filteredOn(Head::isCommit)
                    .map(put -> put.header("If-None-Match"))
                    .containsOnly("*");
        }
    }

    @Tag("services")
    @Test
    void aFileSystemWithoutAConditionalPutIsRefused() throws IOException {
        try (FaultyProxy proxy = new FaultyProxy(Minio.endpoint())) {
            Path commit = onS3(proxy);
            hadoop.setBoolean("fs.s3a.create.conditional.enabled", false);
            assertThatThrownBy(() -> commits(commit, "mine")).hasMessageContaining("hadoop-aws 3.4.2");
            assertThat(proxy.takeRequests()).noneMatch(Head::isUpload);
        }
    }

    private Path onS3(FaultyProxy proxy) {
        proxy.endpoint().hadoopSettings().forEach(hadoop::set);
        hadoop.setBoolean("fs.s3a.impl.disable.cache", true);
        return new Path(Minio.newLocation("s3a"), COMMIT);
    }

    private boolean commits(Path path, String line) {
        try {
            store.write(path, List.of(line).iterator(), false, hadoop);
            return true;
        } catch (FileAlreadyExistsException taken) {
            return false;
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private String read(Path path) throws IOException {
        try (CloseableIterator<String> lines = store.read(path, hadoop)) {
            return lines.next();
        }
    }
}
