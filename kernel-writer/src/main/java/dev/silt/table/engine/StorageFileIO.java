package dev.silt.table.engine;

import dev.silt.table.storage.FileInfo;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Implements Kernel's {@link FileIO} on Silt's storage, for Kernel's default handlers. */
record StorageFileIO(Function<String, StoredPath> stores) implements FileIO {
    @Override
    public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
        StoredPath start = stores.apply(path);
        int slash = start.path().lastIndexOf('/');
        String name = start.path().substring(slash + 1);
        String parent = path.substring(0, path.length() - name.length());
        // Kernel's listing includes the name, but the storage lists only what follows it. So start from a shorter
        // prefix and filter.
        Iterator<FileInfo> files = start.storage()
                .list(start.path().substring(0, Math.max(0, slash)), name.substring(0, Math.max(0, name.length() - 1)));
        return new PlainIterator<>(files)
                .filter(file -> file.name().compareTo(name) >= 0)
                .map(file -> FileStatus.of(parent + file.name(), file.size(), file.modificationTime()));
    }

    @Override
    public FileStatus getFileStatus(String path) throws IOException {
        FileInfo file = stores.apply(path).require();
        return FileStatus.of(path, file.size(), file.modificationTime());
    }

    @Override
    public String resolvePath(String path) {
        return TableStores.resolve(path);
    }

    /** Does nothing, since a storage creates a folder with its first file. */
    @Override
    public boolean mkdirs(String path) {
        return true;
    }

    @Override
    public InputFile newInputFile(String path, long size) {
        return new Source(path, stores.apply(path), size);
    }

    @Override
    public OutputFile newOutputFile(String path) {
        return new Target(path, stores.apply(path));
    }

    @Override
    public boolean delete(String path) throws IOException {
        StoredPath file = stores.apply(path);
        if (file.storage().status(file.path()) == null) {
            return false;
        }
        file.storage().delete(List.of(file.path()));
        return true;
    }

    @Override
    public Optional<String> getConf(String key) {
        return Optional.empty();
    }

    @Override
    public void copyFileAtomically(String source, String target, boolean overwrite) throws IOException {
        try (InputStream bytes = newInputFile(source, -1).newStream()) {
            stores.apply(target).write(bytes.readAllBytes(), overwrite);
        }
    }

    /** Kernel gives a size of 0 or -1 where it does not know it. */
    private record Source(String path, StoredPath file, long size) implements InputFile {
        @Override
        public long length() throws IOException {
            return size > 0 ? size : file.require().size();
        }

        @Override
        public SeekableInputStream newStream() throws IOException {
            return new RangeStream(file, length());
        }
    }

    private record Target(String path, StoredPath file) implements OutputFile {
        @Override
        public PositionOutputStream create(boolean atomic) throws IOException {
            if (atomic) {
                file.requireAbsent();
            }
            return new FileStream(file.storage().createAtomically(file.path()));
        }

        @Override
        public void writeAtomically(CloseableIterator<String> lines, boolean overwrite) throws IOException {
            // Kernel validates a commit while it is iterated, so nothing is written before the last line.
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            try (lines) {
                lines.forEachRemaining(line -> text.writeBytes((line + "\n").getBytes(StandardCharsets.UTF_8)));
            }
            file.write(text.toByteArray(), overwrite);
        }
    }

    private static final class FileStream extends PositionOutputStream {
        private final dev.silt.columnar.io.OutputFile file;
        private long position;
        private boolean closed;

        FileStream(dev.silt.columnar.io.OutputFile file) {
            this.file = file;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            file.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                try (file) {
                    file.finish();
                }
            }
        }
    }
}
