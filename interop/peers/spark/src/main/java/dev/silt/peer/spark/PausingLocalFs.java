package dev.silt.peer.spark;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * Local disk for a process that pauses just before each rename, as it may for a garbage collection. Hadoop has by then checked that
 * the target is free, so this makes a rare race frequent. Name it in {@code fs.AbstractFileSystem.file.impl}.
 */
public final class PausingLocalFs extends DelegateToFileSystem {
    private static final long PAUSE_NANOS = 100_000_000;

    public PausingLocalFs(URI uri, Configuration configuration) throws IOException, URISyntaxException {
        super(uri, new Pausing(), configuration, "file", false);
    }

    private static final class Pausing extends RawLocalFileSystem {
        @Override
        public boolean rename(Path source, Path target) throws IOException {
            LockSupport.parkNanos(PAUSE_NANOS);
            return super.rename(source, target);
        }
    }
}
