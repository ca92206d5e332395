package dev.silt.table.storage;

import dev.silt.columnar.ServiceFailure;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Tests whether a store really enforces put-if-absent. Some that imitate a cloud's API ignore the condition. */
public final class ConditionalPutCheck {
    private volatile boolean passed;

    /** The store's raw put-if-absent, without this check. */
    public interface Put {
        /** Returns null if the path is taken. */
        @Nullable
        FileInfo put(String path, byte[] bytes) throws IOException;
    }

    /** Until it has passed once, puts a hidden file twice beside {@code path} and deletes it. */
    public void require(Storage storage, String path, Put put) throws NotWrittenException {
        if (!passed) {
            probe(storage, path.substring(0, path.lastIndexOf('/') + 1) + "." + UUID.randomUUID() + ".tmp", put);
        }
    }

    private synchronized void probe(Storage storage, String path, Put put) throws NotWrittenException {
        if (passed) {
            return;
        }
        try {
            put.put(path, new byte[] {1});
            if (put.put(path, new byte[] {2}) != null) {
                throw new ServiceFailure(
                        ServiceFailure.Kind.REFUSED,
                        "the store ignores If-None-Match (ifGenerationMatch on GCS), so one writer could overwrite another's commit",
                        null);
            }
            passed = true;
        } catch (IOException e) {
            throw e instanceof NotWrittenException certain ? certain : new NotWrittenException(e);
        } finally {
            try {
                storage.delete(List.of(path));
            } catch (IOException e) {
                LoggerFactory.getLogger(ConditionalPutCheck.class)
                        .debug("Could not delete {}; log clean-up will.", storage.location(path), e);
            }
        }
    }
}
