package dev.silt.table.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.silt.columnar.StorageException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFailuresTest {
    private static boolean isRetryable(IOException failure) {
        return StorageException.of("write a file", failure).isRetryable();
    }

    @Test
    void aPathThatCannotBeWrittenIsNotWorthRetrying(@TempDir Path folder) throws IOException {
        Files.createFile(folder.resolve("file"));
        Files.createDirectory(folder.resolve("folder"));
        Storage storage = Storage.at(folder.toString());
        List<ThrowingCallable> calls = List.of(
                () -> storage.putIfAbsent("file/inside", new byte[1]),
                () -> storage.overwrite("x".repeat(300), new byte[1]),
                () -> storage.read("folder"),
                () -> storage.read("missing"));

        for (ThrowingCallable call : calls) {
            IOException failure = catchThrowableOfType(IOException.class, call);
            assertThat(isRetryable(failure)).as("%s", failure).isFalse();
        }
    }

    @Test
    void aFullDiskNeedsSomeoneToActButTooManyOpenFilesMayPass() {
        assertThat(isRetryable(new NotWrittenException(new IOException("No space left on device"))))
                .isFalse();
        assertThat(isRetryable(new FileSystemException("a", null, "Read-only file system")))
                .isFalse();
        assertThat(isRetryable(new FileSystemException("a", null, "Too many open files")))
                .isTrue();
        assertThat(isRetryable(new IOException("Connection reset"))).isTrue();
    }
}
