package dev.silt.cli;

import dev.silt.columnar.StorageException;
import dev.silt.columnar.io.LocalOutputFile;
import dev.silt.columnar.io.OutputFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A command's output: standard output, or a file that is written under a temporary name and renamed by {@link #finish}.
 */
final class Destination extends OutputStream implements OutputFile {
    private final Terminal terminal;
    private final @Nullable Path path;
    private @Nullable Path temporary;
    private @Nullable Path target;
    private @Nullable OutputFile file;
    private @Nullable OutputStream device;

    Destination(Terminal terminal, @Nullable Path path) throws IOException {
        this.terminal = terminal;
        this.path = path;
        if (path == null) {
            return;
        }
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            // A named pipe or device cannot be replaced by a rename, so write to it directly.
            device = Files.newOutputStream(path);
            return;
        }
        target = Files.exists(path) ? path.toRealPath() : path;
        temporary = target.resolveSibling(
                ".silt-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        file = new LocalOutputFile(temporary);
        if (Files.exists(target) && Files.getFileStore(target).supportsFileAttributeView("posix")) {
            Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
        }
    }

    @Override
    public String location() {
        return path == null ? "standard output" : path.toString();
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    /** On a terminal, each call must hold whole characters. */
    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (file != null) {
            file.write(bytes, offset, length);
        } else if (device != null) {
            device.write(bytes, offset, length);
        } else if (terminal.interactive()) {
            terminal.print(Printable.lines(new String(bytes, offset, length, StandardCharsets.UTF_8)));
        } else {
            terminal.write(bytes, offset, length);
        }
    }

    @Override
    public void finish() throws IOException {
        if (file != null && temporary != null && target != null) {
            file.finish();
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    @Override
    public void close() {
        try {
            if (device != null) {
                device.close();
            }
            if (file != null && temporary != null) {
                file.close();
                Files.deleteIfExists(temporary);
            }
        } catch (IOException e) {
            throw StorageException.of("write " + location(), e);
        }
    }
}
