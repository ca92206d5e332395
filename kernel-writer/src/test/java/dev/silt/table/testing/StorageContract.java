package dev.silt.table.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link Storage} must do. A store's test extends it. */
public abstract class StorageContract {
    private Storage storage;

    /** The storage of a table folder that does not exist yet. */
    protected abstract Storage newStorage();

    @BeforeEach
    final void openStorage() {
        storage = newStorage();
    }

    @Test
    final void readsRangesOfAStreamedFile() throws IOException {
        byte[] bytes = new byte[700_000];
        new Random(1).nextBytes(bytes);
        try (OutputFile file = storage.create("a/b/data")) {
            file.write(bytes, 0, 10);
            file.write(bytes, 10, bytes.length - 10);
            file.finish();
        }
        assertThat(storage.read("a/b/data")).isEqualTo(bytes);
        assertThat(storage.status("a/b/data").size()).isEqualTo(bytes.length);
        try (InputFile file = storage.open("a/b/data", bytes.length)) {
            byte[] range = new byte[300_002];
            file.read(5, range, 2, 300_000);
            assertThat(Arrays.copyOfRange(range, 2, range.length)).isEqualTo(Arrays.copyOfRange(bytes, 5, 300_005));
            assertThatThrownBy(() -> file.read(bytes.length - 1, range, 0, 2)).isInstanceOf(EOFException.class);
        }
    }

    @Test
    final void anUnfinishedFileLeavesNothing() throws IOException {
        try (OutputFile plain = storage.create("a/plain");
                OutputFile atomic = storage.createAtomically("a/atomic")) {
            plain.write(new byte[3], 0, 3);
            atomic.write(new byte[3], 0, 3);
            assertThat(storage.status("a/atomic")).isNull();
        }
        assertThat(storage.listRecursively("")).isExhausted();
    }

    @Test
    final void aMissingFileIsReportedAsSuch() throws IOException {
        assertThat(storage.status("none")).isNull();
        assertThat(storage.list("none", "")).isExhausted();
        assertThatThrownBy(() -> storage.read("none")).isInstanceOf(NoSuchFileException.class);
        storage.delete(List.of("none"));
    }

    @Test
    final void exactlyOneOfManyPutsWins() throws Exception {
        List<Callable<FileInfo>> puts = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            byte[] bytes = {(byte) i};
            puts.add(() -> storage.putIfAbsent("log/0", bytes));
        }
        ExecutorService threads = Executors.newFixedThreadPool(puts.size());
        List<FileInfo> results = new ArrayList<>();
        for (Future<FileInfo> put : threads.invokeAll(puts)) {
            results.add(put.get());
        }
        threads.shutdown();

        assertThat(results).filteredOn(Objects::nonNull).hasSize(1);
        assertThat(results.get(storage.read("log/0")[0]).tag())
                .isEqualTo(storage.status("log/0").tag());
        assertThat(paths(storage.listRecursively(""))).containsExactly("log/0");
    }

    @Test
    final void aReplacedFileHasAnotherTag() throws IOException {
        String first = storage.putIfAbsent("file", "one".getBytes(UTF_8)).tag();
        storage.delete(List.of("file"));
        assertThat(storage.putIfAbsent("file", "two".getBytes(UTF_8)).tag()).isNotEqualTo(first);
        storage.overwrite("file", "three".getBytes(UTF_8));
        assertThat(storage.read("file")).asString(UTF_8).isEqualTo("three");
    }

    @Test
    final void listsTheFilesOfOneFolderAfterAName() throws IOException {
        for (String path : List.of("log/c", "log/a", "log/b", "log/d/deeper", "logs")) {
            storage.overwrite(path, new byte[1]);
        }
        assertThat(paths(storage.list("log", "a"))).containsExactly("log/b", "log/c");
        FileInfo listed = storage.list("log", "b").next();
        FileInfo found = storage.status("log/c");
        assertThat(found).isEqualTo(new FileInfo("log/c", listed.size(), found.modificationTime(), listed.tag()));
        // HTTP gives whole seconds.
        assertThat(found.modificationTime() / 1000).isEqualTo(listed.modificationTime() / 1000);
        assertThat(paths(storage.listRecursively("log")))
                .containsExactlyInAnyOrder("log/a", "log/b", "log/c", "log/d/deeper");
    }

    @Test
    final void pathsArePlainText() throws IOException {
        List<String> paths = List.of("p=a b/f", "p=%20/f", "p=é😀/f", "p=a+b#?/f");
        for (String path : paths) {
            storage.putIfAbsent(path, path.getBytes(UTF_8));
            assertThat(storage.read(storage.location(path))).asString(UTF_8).isEqualTo(path);
        }
        assertThat(paths(storage.listRecursively(""))).containsExactlyInAnyOrderElementsOf(paths);
        storage.delete(paths);
        assertThat(storage.listRecursively("")).isExhausted();
    }

    private static List<String> paths(Iterator<FileInfo> files) {
        List<String> paths = new ArrayList<>();
        files.forEachRemaining(file -> paths.add(file.path()));
        return paths;
    }
}
